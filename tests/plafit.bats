#!/usr/bin/env bats
# shellcheck disable=SC2016
# plafit and plaweights, and the options that every learner has for real tables.
load common

@test "plafit is platrain with an average and a margin, on columns that awk has standardised" {
    random_rows 3 300 3 3 | awk '{ $2 = $2 * 500 + 9000; print ($1 > 0), $0 }' >rows
    awk 'NR == FNR { for (j = 2; j < NF; j++) { sum[j] += $j; squares[j] += $j * $j } n++; next }
        { for (j = 2; j < NF; j++) $j = sprintf("%.17g", ($j - sum[j] / n) / sqrt(squares[j] / n - (sum[j] / n)^2)) } 1' \
        rows rows | plaaug >standard
    margin=$(awk '{ for (j = 1; j < NF; j++) sum += $j * $j } END { printf "%.17g", sum / NR }' standard)
    platrain -m -a -e 10 --order reshuffle --margin "$margin" standard >wanted
    plaaug rows | plafit >w
    # The scores agree but for one positive factor.
    relative() { awk 'NR == 1 { size = $2 < 0 ? -$2 : $2 } { printf "%s %.17g %.17g %.17g\n", $1, $2 / size, $3 / size, $4 / size }'; }
    same_numbers <(plapredict --scores wanted standard | relative) <(plaaug rows | plapredict --scores w | relative) 1e-7
}

@test "plafit learns tiny tables, and does not mind a column's unit or the rows' weights' unit" {
    and_rows | plaaug >and
    plafit and | plaerr - and | is 0
    random_rows 5 400 4 | awk '{ print ($1 > 0.5), $0 }' >rows
    plaaug rows | plafit >w
    plaaug rows | plapredict w >wanted
    awk '{ $1 *= 1000; $3 = sprintf("%.17g", $3 * 1000) } 1' rows | plaaug >large
    plafit large | plapredict - large | cmp - wanted
    awk '{ print 1024, $0 }' rows | plaaug --weight 1 | plafit >w
    plaaug rows | plapredict w | cmp - wanted
}

@test "the dense and the sparse form of a table give the same fit" {
    random_rows 7 200 3 | awk '{ $1 = NR % 50 ? $1 + 2000 : 0; $2 *= NR % 9 == 0 } 1' >rows
    plaaug rows | plafit >dense
    as_sparse rows | plaaug | plafit | as_dense 4 | same_numbers dense - 1e-6
}

@test "with as many folds as rows, the error is that of leaving each row out in turn" {
    random_rows 2 14 2 2 reals 0.3 | plaaug >rows
    for i in $(seq 14); do
        sed "${i}d" rows | platrain -e 5 >w
        sed -n "${i}p" rows | plaerr w
    done | mean >wanted
    platrain -e 5 --folds 14 rows | same_numbers wanted - 1e-5
}

@test "folds are stratified, and the same on any number of threads" {
    awk 'BEGIN { for (i = 0; i < 100; i++) print 1, 0, (i < 10) }' >rows
    platrain -n 0 --folds 5 --stats stats rows | is 0.1
    field errors stats | sort -u | is 2
    random_rows 4 500 4 3 | plaaug >rows
    for learner in plafit 'platrain -m -e 3' 'plapocket -m -n 50'; do
        PLA_THREADS=1 $learner --folds 4 rows | cmp - <(PLA_THREADS=3 $learner --folds 4 rows)
    done
}

@test "a class's weight and a row's multiply its steps and its errors" {
    random_rows 6 60 3 >rows
    awk '{ y = $NF; s = w[0]; for (j = 1; j < NF; j++) s += w[j] * $j
           if (y * s <= 0) { step = y > 0 ? 3 : -1; w[0] += step; for (j = 1; j < NF; j++) w[j] += step * $j } }
        END { printf "%.17g %.17g %.17g %.17g\n", w[0], w[1], w[2], w[3] }' rows >wanted
    plaaug rows | platrain -e 1 --class-weight 1:3 | same_numbers wanted -
    awk '{ print ($NF > 0 ? 3 : 1), $0 }' rows | plaaug --weight 1 | platrain -e 1 | same_numbers wanted -
    echo 1 0 >w
    table '3 5 -1 / 1 5 1' | plaaug --weight 1 | plaerr w | is 0.75
    table '1 -1 / 1 -1 / 1 1' | plapocket --class-weight 1:3 | plapredict - <(echo 1 1) | is 1
    table '1 5 1 / -1 5 1' | refuses 'is negative' plaaug --weight 1
    table '1,5,1 / ,5,1' | refuses 'is missing' plaaug --weight 1
}

@test "--every writes the models of the stream's beginnings" {
    random_rows 8 30 2 | plaaug >rows
    for count in 10 20 30; do head -n "$count" rows | platrain -e 1 -a; done >wanted
    platrain -e 1 -a --every 10 rows | head -n 3 | cmp - wanted
}

@test "an id reaches plapredict and plaerr --wrong through every filter" {
    table 'who,x,y / "Al, Jr.",-1,-1 / #7 b,2,-1 / Cy,3,1' | sed 's/#7 b/"&"/' |
        plascale --save s --id who | plaphi -d 1 | plaaug >rows
    echo 0 1 >w
    plapredict w rows | is 'Al, Jr.\t-1 / #7 b\t1 / Cy\t1'
    plaerr --wrong w rows | grep -c '@id=#7 b$' | is 1
}

@test "plaweights names the weights of dense, sparse and multi-class models" {
    echo -4 3 2 | plaweights | is 'bias\t-4 / x1\t3 / x2\t2'
    table '# columns: bias a "b c" d / 0:1 2:-5 3:0.5' | plaweights | is 'bias\t1 / b c\t-5 / d\t0.5'
    table '# bias: none / # columns: a b / 2:7' | plaweights | is 'b\t7'
    table '# labels: p q r / 1 2 / 3 4 / 5 6' | plaweights | sed -n '1p;$p' | is 'p\tbias\t1 / r\tx1\t6'
    table '# columns: bias "a\tb\033" / 1 2' | plaweights | tail -n 1 | is 'a?b?\t2'
    and_rows | plaaug | sed 's/-1$/no/' | refuses 'not a weight' plaweights
}

@test "--norm and --steps give the length and the error of each step of each run" {
    and_rows | plaaug >rows
    platrain --order random -k 3 -t trace rows >models
    awk '$6 == 0 { run++; step = 0 } { printf "%d %d %.17g\n", run, step++, sqrt($1^2 + $2^2 + $3^2) }' trace >wanted
    plaweights --norm --steps trace >norms
    head -n 1 norms | is 'run\tstep\tnorm'
    tail -n +2 norms | same_numbers wanted - 1e-15
    plaerr --steps trace rows | tail -n +2 | cmp - <(tail -n +2 norms | cut -f 1,2 | paste - <(plaerr trace rows))
}

@test "a large table that is sorted by class fits as well as one that is not" {
    plagen -n 300000 -d 3 --noise 0.1 | awk '$4 < 0 || NR % 4 == 0' | plaaug >rows
    sort -s -k 5,5 rows >sorted
    echo "$(plafit rows | plaerr - rows) $(plafit sorted | plaerr - rows)" | holds "\$2 < \$1 + 0.002"
}
