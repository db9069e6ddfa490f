#!/usr/bin/env bats
# shellcheck disable=SC2016
# Tables as people have them: read rightly, or refused with the cause.
load common

# bad TABLE PATTERN: refused both by plaaug and by a learner that reads it directly.
bad() {
    table "$1" >rows
    refuses "$2" plaaug rows && refuses "$2" platrain rows
}

@test "a header never becomes a row" {
    table 'a b y / 1 2 1 / 3 4 -1' | plaaug | is '# columns: bias a b y / 1 1 2 1 / 1 3 4 -1'
    table 'Survey of 2019 /  / "a b";c;y / 1,5;2;no' | plaaug | is '# columns: bias "a b" c y / 1 1.5 2 no'
}

@test "a header that is like a row never becomes one where files are joined, nor hides one" {
    table ',0,1,2 / 0,5,6,1 / ,0,1,2 / 0,7,8,0' >rows
    plaaug rows | weights | is '1 5 6 1 / 1 7 8 0'
    plaaug --header yes rows | weights | is '1 5 6 1 / 1 7 8 0'
    for lines in '0,1,2 / 5,6,1 / 0,1,2' '400,410,class / 1,2,a / 400,410,class' 'a / b 1:2 / a'; do
        table "$lines" >rows
        refuses 'rows:3: cannot tell whether .* is the header again' plaaug --header yes rows
        refuses 'rows:3: cannot tell' platrain -m --header yes rows
    done
}

@test "a sparse row with no features is never lost" {
    bad 'spam / ham 1:2 / spam 2:3' 'rows:1: cannot tell whether "spam" is a title or a row'
    bad 'Some mail / ham 1:2' 'rows:1: .*a title needs'
    table '0 / ham 1:2' | plaaug | is '0 0:1 / ham 0:1 1:2'
    table '# Some mail / ham 1:2 / spam' | plaaug | is 'ham 0:1 1:2 / spam 0:1'
    table 'spam 3:1 / ham 1:2' | plascale --unit -x 3 | plaaug | is 'spam 0:1 1:0 / ham 0:1 1:1'
    table '3:1 / 1:2 / 3:1' | plascale -u --unit -x 3 | is '1:0 / 1:1 / 1:0'
}

@test "a pair with an oddly spelled index is never a label" {
    bad '1 1:2 / 1.5:2 3:4' 'rows:2: .*(not a whole number|no label)'
    table '1 1:2 / +1:2 3:4' >rows
    refuses 'rows:2: the row has no label' platrain rows
}

@test "an empty last cell that is left out does not make blanks separate a row of tabs" {
    table 'x\ty\tnote / 1\tno\tok / 2\tlot #7\t / 3\ta "b"\t' | plaaug -x note | weights |
        is '1 1 no / 1 2 "lot #7" / 1 3 "a ""b"""'
}

@test "a line of separators is skipped even where a row may be just a label" {
    table '1 1:2 / ,,, / ; / -1' | plaaug | is '1 0:1 1:2 / -1 0:1'
}

@test "quoted separators and comments are found wherever they lie in a vector" {
    awk 'BEGIN { for (i = 1; i <= 300; i++) {
        pad = sprintf("%0" i % 70 + 1 "d", 0)
        name = i % 5 ? "\"" pad ", \"\"x\"\" #1," pad "\"" : pad "\" tall"
        print name "," i ",\"a, b\"" (i % 3 ? "" : " # say \"" pad ",1") } }' >rows
    for cpu in $(cpu_paths); do
        PLA_CPU=$cpu plaaug -x 1 rows | cmp - <(seq -f '1 %g "a, b"' 300)
    done
    bad '1,2,a / 1,2,b"c,d"' 'rows:2: the row has 4 columns'
    bad '1 2 a / 1 2 "b c / 1 2 d"' 'rows:2: a quote is not closed'
    bad '1 2 a / 1 2 # b' 'rows:2: the row has 2 columns'
    bad '1 2 a / 1 2 b #N/A' 'rows:2: the row has 4 columns'
    bad '1 2 a / 1 2 b # \0' 'rows:2: a NUL byte'
    bad '1 1:2 / 1 1: # 2' 'rows:2: column 2: '
}

@test "a first row with a typo or a NaN is an error, never a header" {
    bad '1.2x 2 1 / 3 4 -1' 'rows:1: column 1: "1.2x" is not a number'
    bad 'nan 1 / 1 -1' 'rows:1: column 1: "nan"'
    bad 'O.5,2,yes / 3,4,no' 'rows:1: column 1: "O.5"'
    bad 'a,b,y / 1,x,yes / 3,4,no' 'rows:2: column 2: "x"'
}

@test "a bad cell is named with its line and column" {
    bad '1 2 1 / 1 2;5 1' 'rows:2: column 2: "2;5"'
    bad '1,2,1 / 1,,1' 'rows:2: column 2: the cell is empty'
    bad '1,2,1 / 1,2,' 'rows:2: column 3: the cell is empty'
    bad '1\t2\t1 / 1\t\t1' 'rows:2: column 2: the cell is empty'
    bad 'a\tb\ty / \t2\tno / 1\t\tyes' 'rows:2: column 1: the cell is empty'
    bad 'y,a / no,1' 'rows:2: column 1: .* -l '
    for cell in NaN inf -inf '?' NA '#N/A' '#DIV/0!' 1e999 0x10 1.2.3 --1 1e; do
        bad "1,2,1 / $cell,2,1" 'rows:2: column 1: '
        bad "1 2 1 / 1 $cell 1" 'rows:2: column 2: '
    done
    bad '1 2 1 / 1 \033[31m 1' '"\\x1b\[31m"'
}

@test "after thousands of plain rows, odd lines are still mended or refused" {
    plagen -n 3000 -d 9 >plain
    local line features='1 2 3 4 5 6 7 8'
    for line in "$features 1.5.2 1" "$features 9" "$features 9 " "$features 9 a\tb" "$features 1e999 1" "$features 9 nan"; do
        (cat plain && table "$line" && cat plain) >rows
        refuses 'rows:3001: ' plaaug rows
    done
    for line in "$features  9 1" "$features\t9 1" "$features 9 1 " "$features 9 1\t" "$features 9 1 # c"; do
        (cat plain && table "$line" && cat plain) | plaaug >got
        (cat plain && echo "$features 9 1" && cat plain) | sed 's/^/1 /' | cmp - got
    done
}

@test "a ragged row, an open quote and grouped thousands are errors" {
    bad '1 2 1 / 1 1' 'rows:2: the row has 2 columns, but line 1 has 3'
    bad '1 2 1 / 1 2 3 1' 'rows:2: the row has 4 columns'
    bad '1,2,a / 1,2,"b' 'rows:2: a quote is not closed'
    bad '1.5;2;a / 1,234;2;b' 'rows:2: .*thousands'
}

@test "overflow is an error, and gives no model" {
    table '1e308 1e308 1 / 1e308 -1e308 -1' | plaaug >rows
    for learner in platrain 'platrain -e 1' plapocket; do
        # shellcheck disable=SC2086
        refuses overflow $learner rows
    done
}

@test "where a header cannot be told from a row, --header settles it" {
    for first in 0,1,2,3 400,410,420,class; do
        bad "$first / 5,6,7,1 / 8,9,1,0" 'say --header yes or --header no'
        plaaug --header yes rows | weights | is '1 5 6 7 1 / 1 8 9 1 0'
        plaaug --header no rows | wc -l | holds '$1 == 3'
    done
}

@test "row names from R and pandas are dropped" {
    for text in ',a,y / 0,5,no' '"","a","y" / "1",5,"no"' '"a" "y" / "first" 5 "no"'; do
        table "$text" | plaaug | is '# columns: bias a y / 1 5 no'
    done
}

@test "-l and -x take numbers, ranges and names" {
    table 'id,y,a,b,c / r1,no,1,2,3' >rows
    plaaug -l y -x id rows | is '# columns: bias a b c y / 1 1 2 3 no'
    plaaug -l 2 -x 1,3-4 rows | is '# columns: bias c y / 1 3 no'
    plaaug -l 2 -x 1 -x 4- rows | is '# columns: bias a y / 1 1 no'
    refuses 'no column is named "z"; the names are id y a b c' plaaug -l z rows
    refuses 'no column 9' plaaug -x 9 rows
    exits 2 'rising ranges' plaaug -x 3-1 rows
}

@test "each file has its own header and separator, also where cat joined them" {
    table '\xef\xbb\xbfa,y / 1.5,no' >one
    table 'a;y\r / 2,5;yes\r' >other
    plaaug one - <other | is '# columns: bias a y / 1 1.5 no / 1 2.5 yes'
    cat one one | plaaug | is '# columns: bias a y / 1 1.5 no / 1 1.5 no'
    table 'b,y / 1,no' >other
    refuses 'other:2: the columns differ' plaaug one other
    refuses 'stdin:3: ' plaaug < <(cat one other)
}

@test "1, +1 and 1.0 are one label" {
    table '1 1 / 2 +1 / 3 1.0 / 4 1.0e+00 / -1 -1.0' | plaaug | platrain | is '0 2'
}

@test "the greater label is positive, whatever the order of the rows" {
    for rows in '0 0 / 1 1' '1 1 / 0 0'; do
        table "$rows" | plaaug | platrain >w
        head -n 1 w | is '# labels: 0 1'
        table '0 / 1' | plaaug | plapredict w | is '0 / 1'
    done
    table '0 10 / 1 9' | plaaug | platrain | sed -n 1p | is '# labels: 9 10'
    table '0 a / 1 B' | plaaug | platrain | sed -n 1p | is '# labels: B a'
}

@test "a third label is an error that shows all three, and so is one alone" {
    table '1 yes / 2 Yes / 3 no' >rows
    refuses 'rows:3: .*"no".*"yes" \(rows:1\).*"Yes" \(rows:2\).*-m' platrain rows
    table '1 yes / 2 yes' >rows
    refuses 'every row has the label "yes".*--labels' platrain rows
    platrain -L no,yes rows | weights | is 1
    table '1 -1' | platrain | is -1
}

@test "a label of any text comes back from plapredict as it was" {
    while IFS='|' read -r cell label; do
        printf '0,A\n1,%s\n' "$cell" | plaaug | platrain >w
        [[ $(echo 1 1 | plapredict w) == "$label" ]] || fail "$cell"
    done <<'CASES'
Iris setosa|Iris setosa
"a, b"|a, b
"say ""hi"""|say "hi"
it's|it's
item #1|item #1
<=50K|<=50K
花|花
1:2|1:2
!x|!x
CASES
}

@test "numbers in quotes, after spaces, or with no digit before the point are read as any other" {
    random_rows 1 4000 3 >clean
    platrain -e 2 clean >w
    for spelling in 's/ /, /g' 's/ /","/g; s/.*/"&"/' 's/\([ -]\)0\./\1./g' 's/\.[0-9]*/&00000000000000000000/g'; do
        sed "$spelling" clean >rows
        platrain -e 2 rows | cmp - w
        plaaug rows | cut -d ' ' -f 2- | tee copied | platrain -e 2 | cmp - w
        same_numbers clean copied
    done
}

@test "empty lines give no predictions" {
    echo 1 1 1 >w
    table '1 2 1 /  /  / ' | plaaug | plapredict w | is 1
}

@test "a long run of skipped lines after the last row changes nothing" {
    random_rows 1 1000 2 2 reals 0 >dense
    as_sparse dense >sparse
    for rows in dense sparse; do
        (cat $rows && seq 100000 | tr -d 0-9) >padded
        for tool in 'platrain -e 3' plapocket plamargin 'plascale --save s' plaplot; do
            # shellcheck disable=SC2086
            $tool < <(cat padded) | cmp - <($tool $rows)
        done
    done
}

@test "a row that could pass for a comment or a header is never lost" {
    for text in 'u,a,y / @bob,0,no / ann,1,yes' 'u,a,y / red,0,no / #f00,1,yes'; do
        table "$text" >rows
        refuses 'rows:[23]: cannot tell whether .* is a comment or a row' plaaug -x u rows
    done
    table '#u,a,y / # ann,1,no / "#f00",1,yes' | plaaug -x 1 | is '# columns: bias a y / 1 1 yes'
    table '1,2,yes / #1,2,no' | plaaug | is '1 1 2 yes'
    bad 'a,b,y / none,none,no / 1,1,yes / 0,0,no' 'rows:2: column 1: "none"'
    bad '-,-,no / 1,1,yes / 0,0,no' 'rows:1: column 1: "-"'
    table 'a,b,y / 1,1,n / 0,0,y' | plaaug | weights | is '1 1 1 n / 1 0 0 y'
    table '# a,b,y / 1,2,no / 3,4,yes' >rows
    refuses 'rows:1: .* is a comment, so --header yes' plaaug --header yes rows
}

@test "unquoted row names from R never become a feature" {
    table 'a b y / 1 5 6 no / 2 7 8 no / 3 9 9 yes' >spaced
    tr ' ' '\t' <spaced >tabbed
    for rows in spaced tabbed; do
        refuses 'say -x 1' plaaug $rows
        plaaug -x 1 $rows | is '# columns: bias a b y / 1 5 6 no / 1 7 8 no / 1 9 9 yes'
    done
    sed '1s/^/# /' spaced | plaaug | cmp - <(sed 1d spaced | plaaug)
}

@test "NA is a class only if it is named as one, and a list of labels is refused" {
    table '0 EU / 1 NA' | plaaug >rows
    refuses 'rows:2: .*"NA" may be a missing value' platrain -m rows
    platrain -L EU,NA rows | plaerr - rows | is 0
    bad '1 1:1 / 1,3 1:2' 'rows:2: "1,3" is a list of labels'
}

@test "-l and -x that would hit the bias column are refused" {
    table 'id,a,y / 1,0,no / 2,1,yes' | plaaug >rows
    refuses 'column 1 is the bias' platrain -x 1 rows
    platrain -x bias,id -e 1 rows | weights | is 1
    table '1 5 / -1 7' | plaaug >rows
    refuses 'every row has the label "1"' platrain -l 1 rows
}

@test "numbers after a long cell keep their signs, wherever they fall" {
    for size in $(seq 110 7 270); do
        id=$(printf "%${size}s" '' | tr ' ' -)
        for cpu in $(cpu_paths); do
            for ending in '' ' # note'; do
                echo "x$id 25 -3 1$ending" | PLA_CPU=$cpu platrain -x 1 | weights | is '25 -3'
            done
        done
    done
}

@test "a row of 40,000 fields is read whole" {
    seq 40000 | paste -s -d , - | sed 's/$/,1/' | plaaug | platrain | holds 'NF == 40001 && $NF == 40000'
}

@test "binary input gets the command that converts it" {
    bad '\xff\xfe1\0 \x001\0' 'iconv -f UTF-16'
    bad '1\0 \x001\0' iconv
    bad '\x1f\x8b\x08\0' 'gzip -dc'
    bad 'PK\x03\x04' unzip
}

@test "sparse: an index that the model lacks counts 0" {
    table '1 1:1 / -1 2:1' | plaaug | platrain >w
    is '0:0 1:1 2:-1' <w
    table '1 3:1 / 1 1:2 3:5' | plaaug | plapredict --scores w | is '-1 0 / 1 2'
}

@test "sparse: AND gives the dense weights, and each model serves both forms" {
    and_rows | as_sparse | plaaug | platrain >w
    is '0:-4 1:3 2:2' <w
    and_rows | plaaug | plaerr w | is 0
    and_rows | as_sparse | plaaug | plaerr <(echo -4 3 2) | is 0
}

@test "sparse: qid is ignored, and index 0 needs --zero-based" {
    table '+1 qid:7 2:0.5 # note' | plaaug | is '+1 0:1 2:0.5'
    table '1 0:3 4:1' >rows
    refuses 'rows:1: .*--zero-based' plaaug rows
    plaaug --zero-based rows | is '1 0:1 1:3 5:1'
}

@test "sparse: bad pairs are errors" {
    bad '1 1:1 / 1 2:1 1:1' 'rows:2: column 3: "1:1" is out of order'
    bad '1 1:1 / 1 2:1 2:1' 'out of order'
    bad '1 1:1 / 1 1.5:1' 'not a whole number'
    bad '1 1:1 / 1 2 3' 'not index:value'
    bad '1 1:1 / 1 1:nan' 'rows:2: column 2: "nan"'
    bad '1 1:1 / 1 1:' 'rows:2: column 2'
}

@test "a bad line deep in a file fails the whole pipeline, even without pipefail" {
    random_rows 1 30000 2 | sed '20000s/^/x/' >big
    for first in 'plaaug big' 'plascale --unit big | plaphi | plaaug'; do
        for last in platrain 'platrain -e 1' plamargin; do
            refuses "${last%% *}: an earlier stage failed$" sh -c "$first | $last"
            grep -c 'big:20000: column 1' err | is 1
            [[ $(grep -vc '^!' out) == 0 ]]
            mv out stored
            refuses 'stored:1: an earlier stage failed: .*big:20000: column 1' plamix stored
        done
    done
    refuses 'plaaug: missing' sh -c 'plaaug missing | platrain -i zeros'
}

@test "every spelling, in chunks of any size, gives the same model on every CPU path" {
    for seed in $(seq 60); do
        random_rows "$seed" 12 $((1 + seed % 9)) >clean
        plaaug clean | platrain -e 3 | weights >wanted
        platrain -e 3 clean | weights >wanted-direct
        awk -v seed="$seed" -f "$ROOT/tests/respell.awk" clean >spelled
        for cpu in $(cpu_paths); do
            export PLA_CPU=$cpu
            dribble "$seed" <spelled | plaaug | platrain -e 3 | weights | cmp - wanted || fail "seed $seed"
            dribble "1$seed" <spelled | platrain -e 3 | weights | cmp - wanted-direct || fail "seed $seed"
            as_sparse clean | dribble "$seed" | plaaug | platrain -e 3 | as_dense $((2 + seed % 9)) | cmp - wanted
        done
    done
}
