#!/usr/bin/env bats
# shellcheck disable=SC2016
# Tables of words and gaps.
load common

people() {
    table 'id,age,town,ill / 1,30,Leeds,no / 2,,"york ",yes / 3,50,York,no / 4,NA,York,yes'
}

@test "numbers, gaps and levels are encoded as awk does it, on any number of threads" {
    awk 'BEGIN { srand(1); print "a,colour,b,y"; split("blue green red", colours)
        for (i = 0; i < 30000; i++)
            print (rand() < 0.1 ? "?" : int(rand() * 99) / 4) "," colours[1 + int(rand() * 3)] "," i % 7 "," i % 2 }' >rows
    awk -F , 'FNR == 1 { next } NR == FNR { if ($1 != "?") { sum += $1; count++ } next }
        { printf "%.17g %d %d %d %d %s %s\n", ($1 == "?" ? sum / count : $1), ($1 == "?"),
              ($2 == "blue"), ($2 == "green"), ($2 == "red"), $3, $4 }' rows rows >wanted
    plaencode --save e rows >got
    same_numbers wanted got
    head -n 1 got | cut -d '#' -f 2 | is ' columns: a a=? colour=blue colour=green colour=red b y '
    dribble 1 <rows | PLA_THREADS=3 plaencode --save again | cmp - got
    cmp e again
    plaencode --restore e rows | cmp - got
    plaencode --save e --sparse rows >sparse
    as_sparse wanted | tr : ' ' | same_numbers - <(tr : ' ' <sparse)
}

@test "case, blanks and the spelling of a number do not tell levels apart" {
    table 'sex;code;y / Male;1;a / male ;1,0;b / ÉLAN;2;a / élan;02;b / male;1;a / male;2;a' |
        plaencode --save e --category code >rows
    weights rows | is '1 0 1 0 a / 1 0 1 0 b / 0 1 0 1 a / 0 1 0 1 b / 1 0 1 0 a / 1 0 0 1 a'
    grep -q 'sex=male .* code=1 code=2 y' rows
    table 'sex,code / MALE,2.0 / other,3' | plaencode --restore e | weights | is '1 0 0 1 / 0 0 0 0'
}

@test "a column whose values nearly all differ is left out, unless it is named" {
    awk 'BEGIN { print "name,ticket,x,y"; for (i = 0; i < 60; i++) print "n" i "," (i % 4 ? "" : "PC ") 100 + i "," i "," i % 2 }' >rows
    plaencode -v --save e rows 2>said | sed -n 3p | is '1 1'
    grep -c 'unused; 60 values' said | is 2
    plaencode --save e --category name rows | sed -n 2p | holds 'NF == 62'
    refuses 'sentences with --text' plaencode --save e -x x rows
}

@test "a stray word or an amount among numbers is an error that names its cell" {
    table 'x,y / 1,a / 2,b / tow,a' | refuses 'stdin:4: column 1, x: "tow" is not a number' plaencode --save e
    table 'x,y / 1,a / $2,b / $3,a' | refuses 'stdin:3: column 1, x: "\$2"' plaencode --save e --header yes
    [[ ! -e e ]]
    people | plaencode --save e --id id >rows
    table 'id,age,town / 5,1,York / 6,old,York' | refuses 'stdin:3: column 2: "old"' plaencode --restore e
    grep -q '@id=5' out
}

@test "--restore finds columns by name or by order, with or without labels" {
    people | plaencode --save e --id id >rows
    for text in 'town,extra,AGE,id / York,x,,9' '9,,York' 'id;age;town / 9;null;york' '9\t?\tYork'; do
        table "$text" | plaencode --restore e | weights | is '40 1 0 1 # @id=9'
    done
    table '9,,York,no' | plaencode --restore e | weights | is '40 1 0 1 no # @id=9'
    table 'id,age,town,ill / 9,,York,' | plaencode --restore e | weights | is '40 1 0 1 ? # @id=9'
    table 'id,age,ill / 9,3,no' | refuses 'needs a column named "town"' plaencode --restore e
    table '9,3' | refuses 'have 2 columns' plaencode --restore e
    exits 2 'remembers' plaencode --restore e -l ill
}

@test "--restore answers a line before the next one comes, and holds no rows" {
    people | plaencode --save e -x id >rows
    mkfifo in answers
    plaencode --restore e <in >answers &
    exec 7>in 8<answers
    echo 1,33,Leeds >&7
    read -r -t 20 _ <&8
    read -r -t 20 line <&8
    exec 7>&- 8<&-
    [[ $line == '33 0 1 0' ]]
    need_plain_build
    awk 'BEGIN { for (i = 0; i < 1500000; i++) print i "," i ",town" i }' >many
    PLA_THREADS=1 small plaencode --restore e many >/dev/null
}

@test "text gives each lower-cased word once, as tr and sort find them" {
    table 'a\t"Hi", she said: HI #2 / b\tsaid 2 "much / a\tHi!' >rows
    plaencode --save e -l 1 --text 2 rows >got
    cut -f 2 rows | tr -cs 'A-Za-z0-9' '\n' | tr '[:upper:]' '[:lower:]' | grep . | sort -u |
        cmp - <(awk '$1 == "=" { print $2 }' e)
    weights got | is 'a 1:1 2:1 4:1 5:1 / b 1:1 3:1 4:1 / a 2:1'
    table 'much, MUCH hi / nothing known' | plaencode --restore e | weights | is '2:1 3:1 / 1:0'
}

@test "text with no blanks gives characters and their pairs" {
    table 'text,y / 很好，ok,1 / ПЛОХО,0' | plaencode --save e --text text --header yes >rows
    awk '$1 == "=" { print $2 }' e | is 'ok / плохо / 好 / 很 / 很好'
}

@test "the header of a table of words is found, or its absence, or it is asked for" {
    table 'colour,size,kind / red,big,a / red,small,b / blue,big,a / blue,small,a' >rows
    plaencode --save e rows | weights | wc -l | holds '$1 == 4'
    tail -n +2 rows | plaencode --save e | weights | wc -l | holds '$1 == 4'
    table 'red,a / blue,b' | refuses 'say --header yes or --header no' plaencode --save e
    table '1 1:2 / -1 2:3' | refuses 'straight to plaaug' plaencode --save e
}

@test "an encoding that is cut short, or of another kind, or not the model's, is refused" {
    people | plaencode --save e --id id | plaaug | plafit >w
    sed '$d' e >short
    sed '1s/1/2/' e >later
    people | refuses 'cut short' plaencode --restore short
    people | refuses 'later release' plaencode --restore later
    people | refuses 'not an encoding' plaencode --restore w
    people | sed s/50/60/ | plaencode --save other --id id | plaaug >rows
    refuses 'went through plaencode' plaerr w rows
}

@test "a pipe gives what a file does, even where a column of codes must be counted twice" {
    table 'code,y / 12,a / A1,b / B2,a / C3,b / A1,a' >data.csv
    plaencode --save e data.csv >wanted
    grep -q 'code=12' wanted
    plaencode --save piped < <(cat data.csv) | cmp - wanted
    cmp e piped
}
