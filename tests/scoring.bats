#!/usr/bin/env bats
# shellcheck disable=SC2016
# plapredict, plaerr, and the guards that keep a model from meeting the wrong rows.
load common

@test "predictions and scores equal awk's" {
    random_rows 1 300 9 | plaaug >rows
    platrain -e 3 rows >w
    awk 'NR == FNR { split($0, w); next }
         { score = 0; for (j = 1; j < NF; j++) score += w[j] * $j
           printf "%d %.17g\n", (score > 0 ? 1 : -1), score }' w rows >wanted
    for cpu in $(cpu_paths); do
        same_numbers wanted <(PLA_CPU=$cpu plapredict --scores w rows)
    done
    paste -d ' ' wanted rows | awk '{ wrong += $1 != $NF } END { printf "%d\n%.17g\n", wrong, wrong / NR }' >errors
    same_numbers errors <(plaerr -c w rows && plaerr w rows)
}

@test "a score of zero is negative, and the first class wins a tie" {
    echo -1 1 >w
    table '1 1' | plapredict w | is -1
    table '# labels: a b c / 0 1 / 0 2 / 0 2' >w
    table '1 1 / 1 0' | plapredict --scores w | is 'b 1 2 2 / a 0 0 0'
}

@test "rows may have a label, a question mark or neither" {
    echo -3 2 2 >w
    table '1 1' | plaaug | plapredict w | is 1
    table '1 1 -1 / 0 0 ?' | plaaug | plapredict w | is '1 / -1'
    table '1 1 ?' | plaaug >rows
    refuses '"\?"' plaerr w rows
    table '1 1 7' | plaaug >rows
    refuses '"7" is not one of the model' plapredict w rows
}

@test "--append keeps the row's separator, and quotes a label that needs it" {
    table '# labels: no "oh, yes" / 0 1' >w
    table '1,2 / 1,-2' | plapredict --append --scores w | is '1,2,"oh, yes",2 / 1,-2,no,-2'
    table '1,2' | plapredict w | is 'oh, yes'
}

@test "a file of models gives one error each, as they would alone" {
    for classes in 2 3; do
        random_rows 1 100 4 $classes | plaaug >rows
        plapocket -m -n 5 -k 37 rows | plaerr - rows >together
        for seed in $(seq 37); do plapocket -m -n 5 -s "$seed" rows | plaerr - rows; done | cmp - together
    done
    table '1 1 / 2 2' >w
    refuses 'holds 2 models' plapredict w </dev/null
}

@test "--report and --wrong on a table worked by hand" {
    table '# labels: no yes / 0 1' >w
    table '1 3 yes / 1 2 no / 1 2 yes / 1 1 yes / 1 -1 yes / 1 -2 no / 1 -3 yes' >rows
    plaerr --wrong w rows | is '1 2 no / 1 -1 yes / 1 -3 yes'
    # Of the ten pairs of a positive and a negative row, five are in order and one is tied.
    plaerr --report w rows | tail -n +2 | awk 'NF { $1 = $1; print }' |
        is 'no 1 1 0.333333 0.500000 0.400000 / yes 2 3 0.750000 0.600000 0.666667 / rows 7 / wrong 3 / accuracy 0.571429 / AUC 0.550000'
}

@test "a line is answered as soon as it arrives, through every filter" {
    table '# scaling: standard / 0 0 / 1 1' >scaling
    echo -3 2 2 0 0 0 >w
    mkfifo asked answered
    plascale -u --restore scaling <asked | plaphi -u | plaaug | plapredict w >answered &
    exec 7>asked 8<answered
    for pair in '1 1:1' '0 1:-1' '5 0:1'; do
        echo "${pair%:*}" >&7
        read -r -t 20 answer <&8
        [[ $answer == "${pair#*:}" ]]
    done
    exec 7>&- 8<&-
    wait $!
}

@test "forgetting plaaug is an error, though the widths fit unlabelled rows" {
    and_rows | plaaug | platrain >w
    table '1 1 1 / 0 1 -1' >rows
    refuses plaaug plapredict w rows
    refuses plaaug plaerr w rows
    table '0.5 1' >rows
    refuses '2 columns.*3 weights.*plaaug' plapredict w rows
    table '1 1:1 2:1' >rows
    refuses plaaug plapredict w rows
}

@test "running plaaug twice never yields predictions" {
    and_rows | plaaug | platrain >w
    and_rows | plaaug | plaaug >rows
    refuses 'plaaug twice' plapredict w rows
    table '0.5 0.25' | plaaug | plaaug >rows
    refuses plaaug plapredict w rows
    table '1 1:1' | plaaug >rows
    refuses 'index 0' plaaug rows
}

@test "-l on rows that have no labels does not shift their features silently" {
    echo 0 1 -1 >w
    table '0.5 2' >rows
    for filters in 'plaaug -l 1 rows' 'plaphi -d 1 -l 1 rows | plaaug'; do
        refuses 'lack .* their labels' sh -c "$filters | plapredict w"
    done
    table '0.5 2 / 1.5 3' | plaaug -l 1 | platrain | sed -n 1p | is '# labels: 0.5 1.5'
}

@test "a model of named Fourier features refuses those made otherwise" {
    table 'a,b,y / 0,0,0 / 0,1,1 / 1,0,1 / 1,1,0' >rows
    plaphi --rbf 50 rows | plaaug | platrain >w
    cut -d , -f 1,2 rows | plaphi -u --rbf 50 | plaaug | plapredict w | is '0 / 1 / 1 / 0'
    for options in -u '-s 2' '--gamma 2'; do
        refuses 'went through plaphi --rbf 50 -s 1 --gamma 1 .of 2 features' sh -c "plaphi --rbf 50 $options rows | plaaug | plapredict w"
    done
}

@test "a stated bias must agree with the rows" {
    and_rows | plaaug -b 10 | platrain >w
    head -n 1 w | is '# bias: 10'
    and_rows | plaaug -b 10 | plaerr w | is 0
    and_rows | plaaug >rows
    refuses 'plaaug -b 10' plaerr w rows
    table '2 1 / -1 -1' | platrain | is '# bias: none / 2'
}

@test "named columns in another order are an error that names them" {
    table 'a,b,y / 1,2,1 / 3,1,-1' | plaaug | platrain >w
    table 'b,a,y / 2,1,1' | plaaug >rows
    refuses '"b" stands where the model has "a"' plaerr w rows
    table 'b,a / 2,1' | plaaug >rows
    refuses '"b" stands where the model has "a"' plapredict w rows
}

@test "a cut, empty, spoiled or newer model is refused" {
    table '1 1 1 1' >rows
    while IFS='|' read -r model pattern; do
        printf '%b' "$model" >w
        refuses "$pattern" plaerr w rows
    done <<'CASES'
|empty
-4 3 2|cut short
# labels: a b\n|cut short
# labels: a b c\n1 2 3\n4 5 6\n|cut short
1 2 3\n1 2\n|2 weights
1 2 nan\n|"nan" is not a weight
1 2 3\n! platrain: out of memory\n|earlier stage failed
# format: 3\n1 2 3\n|format "3"
# scaling: range\n0 0 0\n1 1 1\n|scaling, not a model
CASES
}

@test "a model as an editor or NumPy saves it is read" {
    for model in '\xef\xbb\xbf-4 3 2\r' '-4.0e+00\t3.0e+00\t2.0e+00' '# format: 1 / # mine / -4,3,2 / '; do
        table "$model" >w
        and_rows | plaaug | plaerr w | is 0
    done
}

@test "files of format 1 stay readable" {
    table '# labels: "a b" c d / # bias: 2 / # columns: bias "x 1" / 1 -1 # epoch 0 row 0 / 0 1 # epoch 0 row 0 / -9 2 # epoch 0 row 0' >w
    table '"x 1" / 0 / 5 / 30' | plaaug -b 2 | plapredict w | is 'a b / c / d'
    table '# columns: bias a b / 0 1 1' >w
    table 'a b / 3 0' | plascale -u --unit | plaaug | plapredict --scores w | is '1 1'
    table '# columns: bias rbf1_width1_gamma0.5_seed3 rbf2 / 1 0 0' >w
    table 'a / 3' | plaphi -u --rbf 2 --gamma 0.5 -s 3 | plaaug | plapredict w | is 1
    table '# bias: none / 2:-1 70:0.5' >w
    table '2:1 70:4' | plapredict --scores w | is '1 1'
    table '# scaling: standard / # columns: a b / 1 2 / 2 4' >scaling
    table 'a b y / 3 0 yes' | plascale --restore scaling | weights | is '1 -0.5 yes'
    table '# scaling: maxabs / 3:0 / 1:2 3:4' >scaling
    table '1 1:1 2:1 3:1' | plascale --restore scaling | is '1 1:0.5 2:1 3:0.25'
}

@test "a score that overflows is an error" {
    echo 1 1e300 >w
    table '1 1e300 1' >rows
    refuses 'rows:1: overflow' plapredict w rows
    refuses 'rows:1: overflow' plaerr w rows
}
