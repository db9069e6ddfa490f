#!/usr/bin/env bats
# shellcheck disable=SC2016
# How a file is written is settled from its content, and every line is accounted for.
load common

# reads TABLE ROWS [OPTION...]: plaaug, and a tool that converts the numbers, both find these rows.
reads() {
    table "$1" >rows
    plaaug "${@:3}" rows | weights | cut -d ' ' -f 2- | is "$2"
    plaphi -d 1 "${@:3}" rows | weights | is "$2"
}

# rejects TABLE PATTERN [OPTION...]
rejects() {
    table "$1" >rows
    refuses "$2" plaaug "${@:3}" rows && refuses "$2" platrain -m "${@:3}" rows
}

@test "the bytes out do not depend on how the bytes come in" {
    for text in '10,20,size / 1,1,0 / 2,2,1' 'p q y / 1 5 6 a / 2 7 8 b' '-1 / 1 / 1 2:3' '5 / 1 2:3' \
        '1\t2 a / 3\t4\tb' 'n,x,y / "a / b",1,u / c,2,v' '1;a / 2,5;b / 3.125;a' '1 2 a / # columns: p q y / 3 x b'; do
        table "$text" >rows
        plaaug -x 1 <rows >whole 2>&1 || true
        plaaug <rows >>whole 2>&1 || true
        for seed in 1 2 3 4 5 6; do
            { dribble $seed <rows | plaaug -x 1 || true; dribble $seed <rows | plaaug || true; } 2>&1 | cmp - whole
        done
    done
}

@test "a first line is passed on at once, and fails only when the second shows it to be a header" {
    mkfifo asked answered
    plaaug <asked >answered 2>err &
    exec 7>asked 8<answered
    echo 10,20,size >&7
    read -r -t 20 answer <&8
    [[ $answer == '1 10 20 size' ]]
    echo 3,4,1 >&7
    read -r -t 20 answer <&8
    [[ $answer == '! plaaug: stdin:1: '*'--header yes'* ]]
    exec 7>&- 8<&-
}

@test "a line as wide as the rows is never lost as a title" {
    rejects 'who;p;q / ann;; / bob;1;2' 'rows:2: column 2: the cell is empty' -x who
    rejects 'ann;; / bob;1;2' 'rows:1: column 2: the cell is empty' -x 1
    rejects 'p,q,y / cm,kg,text / 1,2,a' 'rows:2: column 1: "cm"'
    rejects 'unknown,unknown,a / 1,2,b' 'rows:1: column 1: "unknown"'
    rejects 'null,a / 1,b' 'rows:1: column 1: "null"'
    rejects '7 big cat / 8 dog' 'rows:1: .*neither a title nor a row'
    rejects 'spam x:2 3:1 / ham 1:2' 'rows:1: column 2: "x:2"'
    rejects 'n,p,y / a,1,u / %b,2,v' 'rows:3: cannot tell whether .* is a comment or a row' -x n
    rejects '@data 1,0 / 2,1' 'rows:1: .*after @data'
    reads 'Survey,, / Made in,2026, / p,q,y / 1,2,a' '1 2 a'
}

@test "a quoted cell may span lines, wherever the blocks end, and later lines keep their numbers" {
    awk 'BEGIN { print "note;x;y"; for (i = 1; i <= 30000; i++) print "\"line\n" i ";9;no\n\"\"end\"\"\";" i ";yes" }' >rows
    for threads in 1 3; do
        PLA_THREADS=$threads plaaug -x note rows | weights | cmp - <(seq -f '1 %g yes' 30000)
    done
    echo 'a;b;c' >>rows
    refuses 'rows:90002: column 2: "b"' plaaug -x note rows
    rejects 'n,x,y / a,1,u / "b,2,v / c,3,u' 'rows:3: a quote is not closed' -x n
    reads '1,a / # say,"this / 2,b / # and "that"' '1 a / 2 b'
    reads '"so" he said\t1\tu / "no\t2\tv' '1 u / 2 v' -x 1
}

@test "a label never swallows a separator, a comment or a sparse pair" {
    for text in '1.5,2;0' '1.5,2\t0' '1,2,7;' '1;2,5,7' '1,2 3,5 4,' '1,yes # sure' '1 2 3:4'; do
        rejects "$text / $text" 'rows:1: '
    done
    rejects '1\t3 stars / 2\t1 star' 'separator is tab or blanks'
    reads 'x\ty / 1\t3 stars' '1 "3 stars"'
    reads '1,"yes # sure" # really / 2,"3;1"' '1 "yes # sure" / 2 "3;1"'
    rejects 'p q y / 1 2 #blue' 'one name too few or too many'
    rejects '1 1:2 / 1 1:23:4' 'rows:2: column 2: "1:23"'
    rejects '1 1:2 / 1 4: 5' 'rows:2: column 2: "4:"'
    rejects '1 |f a:1' 'Vowpal Wabbit'
}

@test "the separator is the one by which the header splits as the rows do" {
    reads 'sum\tn\ty / 1 500 000\t2\ta / 950\t3\tb' '1500000 2 a / 950 3 b'
    reads 'mass, kg;y / 12.345,5;a / 7,25;b' '12345.5 a / 7.25 b'
    reads 'x,y / "-1,234,567.5",a / 2.5,b' '-1234567.5 a / 2.5 b'
    reads '1\t2\t3 a / 4\t5\t6\tb / 7 8 9 c' '1 2 3 a / 4 5 6 b / 7 8 9 c'
    reads 'p,q / a,1,2' '1 2 a' -l 1
    reads 'y,2x2,2x3 / 7,1,2' '1 2 7' -l y
    reads 'p,q,y / TRUE,false,True' '1 0 True'
}

@test "a number that may be grouped is read only once the file shows its decimal mark" {
    rejects '52,000\t1\ta / 950\t2\tb' 'cannot tell whether "52,000"'
    reads '52,125\t1\ta / 0,5\t2\tb' '52.125 1 a / 0.5 2 b'
    reads '1,125;a' '1.125 a'
    # The first fraction comes long after the threads have started.
    (seq 100000 | sed 's/$/\;a/' && table '1.125;a' && seq 100000 | sed 's/$/\;a/' && table '2,5;b') >rows
    PLA_THREADS=3 refuses 'rows:200002: cannot tell whether "1.125"' plaaug rows
}

@test "ARFF gives its names, and its comments and braces are never labels" {
    table "@RELATION r / @ATTRIBUTE kind {a,b} / @attribute 'my x' real / @DATA / a,1 % fine / b,2" >rows
    plaaug -l kind rows | is '# columns: bias "my x" kind / 1 1 a / 1 2 b'
    rejects '@data / 1,a,{3}' 'rows:2: sparse ARFF'
    rejects '@data / {0 1,1 a}' 'rows:2: sparse ARFF'
}

@test "the tools accept each other's output, whatever its first row" {
    table '400,410,class / 1,2,3' | plaaug --header no -b 7 | platrain -e 1 | weights | holds 'NF == 3'
    table '1 1:1 / 2 / 3 2:1' | plascale --unit | sed 1d | plaaug | is '2 0:1 1:0 / 3 0:1 2:1'
    table '1,"a," / 2,b;' | plaaug | platrain | sed -n 1p | is '# labels: "a," "b;"'
    table 'bias,x,y / 5,1,a' | plaaug -x 1 | is '# columns: bias x y / 1 1 a'
    table '1 18014398509481985 / 2 18014398509481984' | plaaug | platrain | sed -n 1p |
        is '# labels: 18014398509481984 18014398509481985'
    refuses 'stdin:1: no other row has the label "class"' platrain -m < <(table '400 410 class / 1 2 a / 3 4 b')
}

@test "the first bad line is the one reported, on any number of threads" {
    plagen -n 60000 | sed -e '30000s/^/x/' -e '30001,$s/^/y/' >rows
    for threads in 1 2 7; do
        PLA_THREADS=$threads refuses 'rows:30000: column 1: "x' plaaug rows
        wc -l <out | holds '$1 == 30000'
    done
}

@test "every choice of a label and of columns to leave out picks the cells that awk does" {
    table '1 2 3 4 5 / 6 7 8 9 10 / 11 12 13 14 15' >rows
    for label in 1 2 3 4 5; do
        for out in 1 2 3 4 5 1,2 1,3 1,4 1,5 2,3 2,4 2,5 3,4 3,5 4,5 1,2,3 1,2,4 1,3,5 2,3,4; do
            [[ $out != *$label* ]] || continue
            awk -v label="$label" -v out="$out" '{ line = 1
                for (j = 1; j <= NF; j++) if (j != label && !index(out, j)) line = line " " $j
                print line, $label }' rows | cmp - <(plaaug -l "$label" -x "$out" rows)
        done
    done
}

@test "leaving out a column, or a label after a tab, does not change the separator" {
    table 'r g b\tc / 255 128 100\tyes' | refuses 'separator is tab or blanks' plaaug
    table 'a b c\ty / 1 3.0 4\t0 / 2 8.6 5\t1' | plaaug -x 1 | weights | is '1 3.0 4 0 / 1 8.6 5 1'
    table '0.5 3.0 4\t0 / 2 8.6 5\t1' | plaaug -x 1 | is '1 3.0 4 0 / 1 8.6 5 1'
    table 's1,1.3,class 2 / s2,1.1,class 1' | plaaug -x 1 | is '1 1.3 "class 2" / 1 1.1 "class 1"'
    table 'yes, 0 / no, 1' | plaaug -l 1 | is '1 0 yes / 1 1 no'
    table 'Training set / 1\ta / 3\tb' | plaaug | is '1 1 a / 1 3 b'
}

@test "true and false are names above numbers, and values above each other" {
    table 'True,False,winner / 3,2,b' | plaaug | is '# columns: bias True False winner / 1 3 2 b'
    table 'True,False,a / false,true,b' | plaaug | is '1 1 0 a / 1 0 1 b'
}

@test "no row is lost to a stray quote, a unit, a comment mark or --header yes" {
    table 'name,x,c / Bob,1,a / ",2,b / ",3,a' | refuses 'quote is not closed' plaaug -x name
    table '5kg,3cm,a / 3,2,b' | refuses '"5kg" is not a number' plaaug
    table 'id,x,c / #1001,5,a / #1002,3,b' | refuses 'a comment or a row' plaaug -x id
    table 'x,y / 1,2,a / 3,4,b' | refuses 'does not fit the rows' plaaug --header yes
    table 'x\ty / 1\t52,000 / 3\t61,000' | refuses 'thousands grouped' plaaug
}

@test "a padded title in quotes is not a header that lacks its corner" {
    table '"Title","" / "1.5","0" / "2.5","1"' | plaaug | is '1 1.5 0 / 1 2.5 1'
}

@test "random tables are read back cell for cell, or refused" {
    awk -v count=250 -f "$ROOT/tests/tables.awk"
    refused=0
    for i in $(seq 250); do
        if cells "$i.table" >got 2>err; then
            cmp got "$i.wanted" || fail "table $i"
        else
            grep -q "^cells: $i.table:[0-9]*: " err
            refused=$((refused + 1))
        fi
    done
    # Nearly all of these have a line end within quotes among blanks.
    ((refused < 25))
}

@test "the separator is the one under which most lines agree, and --separator settles a doubt" {
    for text in '4 "Reno, NV" a / 9 "Kent, OH" b' '4|Reno, NV|a / 9|Kent, OH|b' '4;Reno, NV;a / 9;Kent, OH;b'; do
        table "$text" | cells | is '[4][Reno, NV][a] / [9][Kent, OH][b]'
    done
    table "s,t,y / '90s,rockin',u / new,pop,v" | cells -l y | sed -n 2p | is "['90s][rockin'][u]"
    table 'ok; see you,ham / win; call,spam' >rows
    refuses 'rows:1: .*semicolon or comma; say which with --separator' cells rows
    cells --separator , --header no rows | is '[ok; see you][ham] / [win; call][spam]'
    reads '1\t3 stars' '1 "3 stars"' --separator tab
    exits 2 'takes comma, semicolon' plaaug --separator : rows
    reads 'Survey of 2019 / 1, 2, a / 3, 4, b' '1 2 a / 3 4 b'
    reads '1\t\t2\ta / 3\t\t4\tb' '1 2 a / 3 4 b'
    table '1\t\t2\ta / 3\t5\t4\tb' | cells | is '[1][][2][a] / [3][5][4][b]'
}

@test "sqlite's, psql's and Markdown's tables are read" {
    table ' p | y  / ---+--- /  1 | a /  2 | b / (2 rows) / ' | plaencode --save e | weights | is '1 a / 2 b'
    for text in 'p|y / 1|a' 'p|y / 1|a / (1 row)' 'p  y / ---  --- / 1  a' '| p | y | / |---|---| / | 1 | a |'; do
        table "$text" | plaaug | is '# columns: bias p y / 1 1 a'
    done
}

@test "a ragged row is an error at its own line, and never a new start" {
    table 'n,a,y, / Al,2,no, / Cy,3,yes, / Bo,Inc,4,yes / Di,5,no,' | refuses 'stdin:4: the row has 4' cells
    table 'a b 1 u / c d 2 v / e f 3 u / 4 v / g h 5 u' | refuses 'stdin:4: the row has 2' cells
    table 'n,c,y / 1,"a,yes / 2,b,no / 4,a",yes / 5,b,no' | refuses 'stdin:2: a quote is not closed' cells
    table 'red,u / red,big,u / blue,big,v / red,small,v' | refuses 'stdin:1: .*neither a title' cells
}

@test "a name in an option matches in any case, but its own spelling comes first" {
    table 'Age,ill ,ILL / 3,4,5' >rows
    plaaug -l ' AGE' rows | weights | is '1 4 5 3'
    plaaug -l ill rows | weights | is '1 3 5 4'
    refuses 'columns 2 and 3 are both named' plaaug -l Ill rows
}

@test "thousands are grouped once the file has shown that, on any number of threads" {
    reads 'a\ty / 1,200.5\tu / 5,000\tv' '1200.5 u / 5000 v'
    reads 'a;y / 1.200,5;u / -5.000;v' '1200.5 u / -5000 v'
    reads '"2,500",u / "12,34,567",v' '2500 u / 1234567 v'
    reads '"0,5",u / "2,125",v' '0.5 u / 2.125 v'
    rejects '"2,125",u / "0,5",v' 'rows:2: cannot tell whether "2,125"'
    (seq 100000 | sed 's/$/\;a/' && table '1.200,5;a' && seq -f '1.%03g;a' 0 999) >rows
    PLA_THREADS=3 plaaug rows | tail -n 1000 | cmp - <(seq -f '1 %g a' 1000 1999)
}

@test "a first or last row that is a class of its own is a header or a total" {
    seq 30 | awk '{ print $1 % 7 "," ($1 % 2 ? "a" : "b") }' >body
    (echo x,y && cat body && echo 90,30) >total
    (echo x,y && echo 0,Response && cat body) >second
    for tool in plafit 'plaencode --save e'; do
        # shellcheck disable=SC2086
        refuses 'total:32: .*seems to be a total' $tool total
        # shellcheck disable=SC2086
        refuses 'second:2: .*seems to be a header' $tool second
    done
    plafit -L a,b,30 total | weights | wc -l | holds '$1 == 3'
    plaencode --save e --category y total | plaaug | plafit | weights | wc -l | holds '$1 == 3'
    # AND of four inputs has one positive row, and it is the last.
    seq 0 15 | awk '{ print $1 % 2, int($1 / 2) % 2, int($1 / 4) % 2, int($1 / 8), ($1 == 15) }' | plaaug | platrain >w
}

@test "a label with grouped thousands stays as it was typed, and a decimal comma does not" {
    table 'x,y / 1,"1,000" / 2,1' >rows
    plaaug rows | platrain | sed -n 1p | is '# labels: 1 "1,000"'
    platrain -e 1 rows | sed -n 1p | is '# labels: 1 "1,000"'
    table 'x;y / 1;1,500 / 2;1' | platrain -e 1 | sed -n 1p | is '# labels: 1 1.5'
}

@test "only a table's own header has row names, so a later stage keeps a feature that has no name" {
    table ',,p,y / 0,5,1,a / 1,7,2,b' | plaphi -d 1 | plaaug | weights | is '1 5 1 a / 1 7 2 b'
}

@test "among tabs, a cell that spans lines loses no row to a short one" {
    table '"mass / in kg"\tp\ty / 1\t2\t"a" / 3\t4\tb / 5 6 a / 7\t8\tb' | refuses 'stdin:5: the row has 1 column' plaaug
}

@test "a sample that turns out to hold no row does not end the file" {
    table 'n\t"a b / "row 4"\t-1.6\t0.2\tc / 3\t4\t5\td' | refuses 'stdin:3: the lines above hold no row' cells --header yes
}
