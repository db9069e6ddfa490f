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
    rejects '1\t3 stars / 2\t1 star' 'cannot tell whether tabs alone'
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
    table 'r g b\tc / 255 128 100\tyes' | refuses 'whether tabs alone' plaaug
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
    table '1|2|a / 3|4|b' | refuses 'is not a separator' plaaug
}

@test "a padded title in quotes is not a header that lacks its corner" {
    table '"Title","" / "1.5","0" / "2.5","1"' | plaaug | is '1 1.5 0 / 1 2.5 1'
}
