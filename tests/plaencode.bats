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

@test "case, blanks and split accents do not tell levels apart, but a number's spelling does" {
    table 'sex;code;y / Male;1;a / male ;01;b / ÉLAN;10.1;a / e\xcc\x81lan;10.10;b / male;1;a / male;2;a' |
        plaencode --save e --category code >rows
    weights rows | is '1 0 0 1 0 0 0 a / 1 0 1 0 0 0 0 b / 0 1 0 0 1 0 0 a / 0 1 0 0 0 1 0 b / 1 0 0 1 0 0 0 a / 1 0 0 0 0 0 1 a'
    grep -q 'sex=male .* code=01 code=1 code=10.1 code=10.10 code=2 y' rows
    table 'sex,code / MALE,2.0 / other,3 / ｍale.,1' | plaencode --restore e 2>said | weights |
        is '1 0 0 0 0 0 1 / 0 0 0 0 0 0 0 / 1 0 0 1 0 0 0'
    grep -c '1 of 3 values is not among' said | is 2
}

@test "a column whose values nearly all differ is left out, unless it is named" {
    awk 'BEGIN { print "name,ticket,x,y"; for (i = 0; i < 60; i++) print "n" i "," (i % 4 ? "" : "PC ") 100 + i "," i "," i % 2 }' >rows
    plaencode -v --save e rows 2>said | sed -n 3p | is '1 1'
    grep -c 'unused; 60 values' said | is 2
    plaencode --save e --category name rows | sed -n 2p | holds 'NF == 62'
    refuses 'sentences with --text' plaencode --save e -x x rows
}

@test "a stray word or unit among numbers is an error that names its cell" {
    table 'x,y / 1,a / 2,b / tow,a' | refuses 'stdin:4: column 1, x: "tow" is not a number' plaencode --save e
    table 'x,y / $1,a / $2,b / €3,a' | refuses 'stdin:4: column 1, x: "€3"' plaencode --save e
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
    PLA_THREADS=1 small plaencode --restore e --allow-unseen many >/dev/null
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
    sed '1s/2/3/' e >later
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

@test "every line to be answered is a row, though it begins as a comment does or holds only gaps" {
    table 'spam\tWin cash / ham\tSee Bob' | plaencode --save e -l 1 --text 2 --header no >rows
    table '@bob win / #cash / %see / # win / ""' | plaencode --restore e | weights | is '1:1 4:1 / 2:1 / 3:1 / 4:1 / 1:0'
    table 'text,y / # 1 best,a / @ann worst,b' | plaencode --save e --text text | weights | is 'a 1:1 3:1 / b 2:1 4:1'
    people | plaencode --save e -x id >rows
    table 'age,town / 31,Leeds / , / 50,York' | plaencode --restore e | weights | is '31 0 1 0 / 40 1 0 0 / 50 0 0 1'
    table '7,31, / 8,50,York' | plaencode --restore e | weights | is '31 0 0 0 / 50 0 0 1'
    # With labels, such a line is a spreadsheet's padding.
    table 'age,town,ill / 31,Leeds,no / ,, / # 5,York,no' | plaencode --restore e | weights | is '31 0 1 0 no'
}

@test "a header never passes for a row, nor a row for a header" {
    for header in 'land,2019,2020,class' '#,hp,mp,y'; do
        table "$header / UK,1.5,2.5,a / FR,3,4,b / UK,3,4,b" | plaencode --save e | weights | is '0 1 1.5 2.5 a / 1 0 3 4 b / 0 1 3 4 b'
    done
    table 'term,y / 36 months,paid / 60 months,late' | plaencode --save e --header yes | weights | is '36 paid / 60 late'
    table 'land,1,2,3,kind / UK,5,6,7,0 / FR,5,6,8,1' | refuses 'stdin:1: .*--header' plaencode --save e
    table '% done,age,y / 10,31,yes / 20,40,no' | refuses 'stdin:1: this line is a comment' plaencode --save e --header yes
    table 'sex,town,y / m,Leeds,yes / f,York,no' | plaencode --save e -l y >rows
    table 'gender,city / m,Leeds' | refuses 'stdin:1: .*--header' plaencode --restore e
    table 'sex,town / m,Leeds / town,sex / Leeds,m' | refuses 'stdin:3: .*another header' plaencode --restore e
}

column() {
    awk -v form="$1" 'BEGIN { print "v;k;y"; for (i = 1; i <= 60; i++) printf form ";%d;%d\n", 7 * (i * 37 % 61), i % 3, i % 2 }'
}

@test "amounts are numbers as written, and codes are not" {
    for form in '₹%d' 'R$ %d' '%d zł' 'USD %d' 'Rs.%d' '%d,0 kg' '%d%%' '%d km/h' '$%d.00 '; do
        column "$form" | plaencode --save e | weights | cmp - <(column %d | sed 1d | tr ';' ' ') || fail "$form"
    done
    table 'v,y / "$1,200",a / -$7.50,b / ($2),a / $-3,b / $ -,a / 0,b' | plaencode --save e | weights |
        is '1200 0 a / -7.5 0 b / -2 0 a / -3 0 b / 237.5 1 a / 0 0 b'
    table 'v / "$2,500" / 4' | plaencode --restore e | weights | is '2500 0 / 4 0'
    table 'v / £3' | refuses 'stdin:2: column 1: "£3" is not a number' plaencode --restore e
    table 'v;y / 1.200 €;a / 950 €;b' | plaencode --save e | weights | is '1200 a / 950 b'
    for form in 'ID%d' '%d High Street' '%d-VHVEG' 'B/%d/P' '%05d'; do
        column "$form" | exits 0 'column 1, v: unused; 60 values' plaencode --save e
    done
    column %05d | plaencode --save e --number v | sed -n 2p | is '00259 1 1'
}

@test "a word that recurs makes a category of a few numbers, and is an error among many" {
    for word in 3+ 5more '>20' never; do
        table "v,y / 0,a / 1,b / $word,a / 1,a / $word,b / 0,b / 1,a" | plaencode --save e | weights | sed -n 3p | is '0 0 1 a'
    done
    (column %d && table 'none;1;1 / none;1;1') | refuses 'stdin:62: column 1, v: "none"' plaencode --save e
}

@test "every spelling of a gap is one, to every tool" {
    for gap in '' '?' NA n/a NaN NULL '\\N' '#DIV/0!' '#N/A'; do
        table "a,y / 1,u / $gap,v / 3,v" >rows
        plaencode --save e rows | weights | is '1 0 u / 2 1 v / 3 0 v'
        refuses 'rows:3: column 1: .*let plaencode fill' plaaug rows
        table "a,y / 1,u / 2,$gap / 3,v" | refuses 'stdin:3: column 2: ' platrain -m
    done
    table 'a,y / 1,u / -,v / —,u / 3,v' | plaencode --save e | weights | is '1 0 u / 2 1 v / 2 1 u / 3 0 v'
}

@test "dates give the parts that vary, in any usual spelling" {
    names=' columns: when:year when:month=2 when:month=3 when:weekday=Tue when:weekday=Thu when:weekday=Sun y '
    for dates in '2024-02-29|1999-03-02|2000-02-13' '29/02/2024|2/3/1999|13/2/2000' '2/29/24|3/2/99|2/13/00' \
        '29.02.2024|02.03.1999|13.02.2000' '29-Feb-24|2-Mar-99|13-FEB-00' 'Feb 29, 2024|March 2, 1999|Sun, 13 Feb 2000'; do
        (echo 'when;y' && tr '|' '\n' <<<"$dates" | sed 's/$/;a/') | plaencode --save e >rows
        head -n 1 rows | cut -d '#' -f 2 | tr -d '"' | is "$names"
        weights rows | is '2024 1 0 0 1 0 a / 1999 0 1 1 0 0 a / 2000 1 0 0 0 1 a'
    done
    table 'when,y / 2020-01-06T17:05:00Z,a / 2020-01-06 5:30 PM,b / 2020-01-06 12:10 AM,a / NA,b' | plaencode --save e >rows
    weights rows | is '0 1 a / 0 1 b / 1 0 a / 0 0 b'
    grep -q '"when:hour=0" "when:hour=17" y' rows
    table 'when / 2031-07-07 09:00' | plaencode --restore e 2>said | weights | is '0 0'
    [[ ! -s said ]]
    table 'when / soon' | refuses 'stdin:2: column 1: "soon" is not a date' plaencode --restore e
    table 'born,y / 16-Mar-39,a / 16-Mar-85,b / 16-Mar-68,a' | plaencode --save e --sparse | weights | cut -d ' ' -f 2 |
        is '1:1939 / 1:1985 / 1:1968'
    table 'when,x,y / 1/2/2020,1,a / 3/4/2020,2,b' | exits 0 'when: unused; nothing shows whether the day' plaencode --save e
}

@test "numbers that name the rows are left out, unless --number keeps them" {
    for name in ID 'User ID' enrollee_id RespondentID userid itemid JOBID videoid; do
        column %d | sed "1s/v/$name/" | exits 0 'column 1, .*: unused; its numbers' plaencode --save e
    done
    column %d | sed 1s/v/paid/ | plaencode --save e | sed -n 2p | is '259 1 1'
    seq 60 | awk '{ print $1, $1 % 5, $1 % 2 }' >rows
    plaencode --save e rows 2>said | sed -n 2p | is '1 1'
    plaencode --save e --number 1 rows | sed -n 2p | is '1 1 1'
    plaencode --save e -x 2 rows | sed -n 2p | is '1 1'
}

@test "ARFF's kinds and escapes are obeyed" {
    table "@relation r / @attribute c {1,2} / @attribute 'it\\\\'s' string / @attribute n numeric / @attribute y{u,v} / @data" >rows
    table "1,'a\\\\', b',07,u / 2,'5\\\\%',08,v" >>rows
    plaencode --save e -l y rows >got
    weights got | is '1 0 0 1 07 u / 0 1 1 0 08 v'
    grep -qF "it's=5% \"it's=a', b\" n y" got
}

@test "a column that training makes all but impossible is an error, unless allowed" {
    (echo sex,y && seq 60 | awk '{ print ($1 % 2 ? "female,u" : "male,v") }') | plaencode --save e >rows
    (echo sex && seq 9 | awk '{ print ($1 % 2 ? "F" : "M") }') >other
    refuses 'column 1, sex: 9 of 9 values .*--allow-unseen' plaencode --restore e other
    exits 0 'sex: 9 of 9' plaencode --restore e --allow-unseen other
    table 'sex / F' | exits 0 'sex: 1 of 1' plaencode --restore e
}

@test "rows with no label say so, to every later stage" {
    table 'a,b,y / 1,10,no / 2,20,yes' | plaencode --save e | plaphi | plaaug | plafit >w
    table 'a,b / 2,20' | plaencode --restore e >rows
    plaphi rows | weights | is '2 20 4 40 400'
    plaphi -u rows | cmp - <(plaphi rows)
    plaphi rows | plaaug | plapredict w | is yes
    plascale --unit rows | plaaug | refuses 'have no labels' plafit
    plaaug rows | sort -r | refuses 'have no labels' plafit
}

@test "an empty line of one column, and text that begins with a mark, are rows" {
    table 't,y / win cash,spam / see you,ham' | plaencode --save e --text t >rows
    table 't / win /  / ! plain / see' | plaencode --restore e | weights | is '3:1 / 1:0 / 1:0 / 2:1'
    table 'n\tmsg\ty / 1\ta\tno / \t# 1 fan\tyes' | plaencode --save e -l y --text msg | weights | wc -l | holds '$1 == 2'
}

@test "an encoding of each format gives the rows that it did, and fits its model" {
    table 'id,when,code,pay,y / 5,1/2/2020,0123,NA,a / 6,3/4/2020,\\N,7,b' >rows
    table '# encoding: 1 / dense comma / number id 5.5 / category when / \t= 1/2/2020 / \t= 3/4/2020' >one
    table 'category code / \t= 123 / \t= ? / \t= a|b / number pay 7 flagged / label y / end' >>one
    plaencode --restore one rows 2>said >got
    weights got | is '5 1 0 1 0 0 7 1 a / 6 0 1 0 0 0 7 0 b'
    grep -q '(encoding eed2577c)' got
    table '# encoding: 2 / dense comma / unused id / date when day-first 1970 / part year 2020 / \t> 2019' >two
    table 'part month / \t= 2 / \t= 4 / category code / \trows 9 0 / \t= 0123 / \t= 123 / \t= ?' >>two
    table 'number pay 8 flagged / \tunit $ . / label y / end' >>two
    plaencode --restore two rows | weights | is '2020 1 1 0 1 0 0 8 1 a / 2020 1 0 1 0 0 1 7 0 b'
}

@test "a row with no label is left out of training, and gets a prediction later" {
    for gap in '' null N/A '?' NA; do
        table "a,c,y / 1,p,yes / 90,q,$gap / ,p,no" | plaencode --save e 2>said | weights | is '1 0 1 yes / 1 1 1 no'
        grep -q 'left out 1 row with no label' said
    done
    table 'a,y / 1,EU / 2,NA / 3,AF' | plaencode --save e | plaaug | refuses '"NA" may be a missing value' plafit
    table 'a,y / 1,yes / 3,no' | plaencode --save e | plaaug | plafit >w
    table 'a,y / 0,NA / 4,null / 0,' | plaencode --restore e | plaaug | plapredict w | is 'yes / no / yes'
}

@test "capitals and stops of other scripts do not make new words" {
    table 't;y / Școala școala Ưu ưu Әлем әлем İzmir izmir;a / दुनिया। दुनिया مرحبا، مرحبا;b' |
        plaencode --save e --text t | weights | awk '{ print NF - 1 }' | is '4 / 2'
}

@test "no column serves two fields, and an exact name comes before one in another case" {
    table 't,T,y / 1,100,no / 2,200,yes' | plaencode --save e >rows
    table 'T,t / 100,1' | plaencode --restore e | weights | is '1 100'
    table 'T,z / 100,1' | refuses 'needs a column named "t"' plaencode --restore e
    grep -v '^label' e >unlabelled
    table '1' | refuses 'has one label' plaencode --restore unlabelled
}

@test "a row that holds the columns' names as values is a row" {
    table '0,1,2 / 5,3,0 / 1,0,2' | plaencode --save e --header yes | weights | is '5 3 0 / 1 0 2'
    table 'age,smoker,y / 30,smoker,a / 40,non,b' | plaencode --save e --header yes >rows
    table '30,smoker / 40,non' | plaencode --restore e | weights | is '30 0 1 / 40 1 0'
    table 'smoker,age / smoker,30' | plaencode --restore e | weights | is '30 0 1'
}

@test "the order of the rows does not change the encoding" {
    table 'c,y / york,a / york.,b' | plaencode --save one -l y >rows
    table 'c,y / york.,b / york,a' | plaencode --save other -l y >rows
    cmp one other
}

@test "the time may stand before the date or within it" {
    for dates in 'Mon Apr 06 22:19:45 PDT 2009|Tue May 4 03:00:00 UTC 2010' '22:19 06.04.2009|3:00 4.5.2010' \
        'Mon Apr 06 22:19:45 +0000 2009|Tue May  4 03:00:00 2010' '10:19 PM 6 Apr 2009|3:00am 4 May 2010'; do
        (echo 'when;y' && tr '|' '\n' <<<"$dates|13:00 13/04/2009" | sed 's/$/;a/') | plaencode --save e |
            weights | head -n 2 | is '2009 1 0 1 0 0 0 1 a / 2010 0 1 0 1 1 0 0 a'
    done
}

@test "a date of zeros is a gap, and a short year that may come first is asked about" {
    table 'when,y / 2020-01-06,a / 0000-00-00,b / 2022-01-03,b' | plaencode --save e | weights |
        is '2020 0 a / 2021 1 b / 2022 0 b'
    (echo when,x,y && seq -f '21-03-%02g,1,a' 28) | exits 0 'its year may come first' plaencode --save e
}

@test "amounts that recur are levels if their units differ" {
    table 'size,y / 64GB,a / 128GB,b / 64GB,a / 1TB,b' | plaencode --save e --header yes | weights |
        is '0 0 1 a / 1 0 0 b / 0 0 1 a / 0 1 0 b'
}

@test "--restore does not cut a lone column at its commas, and remembers a decimal comma" {
    table 'text,y / win cash,spam / see you,ham' | plaencode --save e --text text >rows
    table 'text / win, see you' | plaencode --restore e | weights | grep -q '2:1 3:1 4:1$'
    table 'p;y / 1,5;a / 3,5;b' | plaencode --save e >rows
    table '2,5 / 3,5' | plaencode --restore e | weights | is '2.5 / 3.5'
    table 'p;y / 1.200;a / 950;b' | plaencode --restore e | weights | is '1200 a / 950 b'
    table 'p;y / 1.25;a' | plaencode --restore e | weights | is '1.25 a'
}

@test "thousands of distinct times and amounts are encoded as awk does it" {
    # The hour 23, the year 2031 and the gaps first come long after the first thousand spellings.
    awk 'BEGIN { print "when,price,y"
        for (i = 1; i <= 30000; i++) {
            year = i > 29990 ? 2031 : 2020; hour = i == 29000 ? 23 : 8 + i % 3; price = i * 7 % 29989 + 0.25
            printf "%d/3/%d %d:%02d:%02d,", 13 + i % 2 * 7, year, hour, i % 60, i % 59
            printf i % 9000 ? "\"$%d,%03d.25\",%d\n" : "NA%.0s%.0s,%d\n", 1 + price / 1000, price % 1000, i % 2
            if (i % 9000) { sum += price + 1000; count++ }
            printf "%d %d %d %d %d %d %d %s %d %d\n", year, (year == 2031), (year == 2020), (hour == 8), (hour == 9),
                (hour == 10), (hour == 23), (i % 9000 ? sprintf("%.2f", price + 1000) : "MEAN"), !(i % 9000), i % 2 >"cells" }
        printf "%.17g\n", sum / count >"mean" }' >rows
    for threads in 1 3; do
        PLA_THREADS=$threads plaencode --save e$threads rows >got
        same_numbers <(sed "s/MEAN/$(cat mean)/" cells) got 1e-13
    done
    cmp e1 e3
    echo '13/3/2020 8:00:00,£5.25,1' >>rows
    refuses 'rows:30002: column 2, price: "£5.25" is not a number' plaencode --save e rows
}

@test "among thousands of amounts, the rarer unit is the one that is blamed" {
    seq 40000 | awk '{ print $1 ".5" ($1 < 38500 ? "kg" : "lb") "," $1 % 2 }' >rows
    refuses 'rows:38500: column 1: "38500.5lb"' plaencode --save e --header no rows
}

@test "times among many other words are levels by their whole spelling" {
    seq 4000 | awk '{ print ($1 % 2 ? "w" $1 : "2020-01-06 10:" 10 + $1 % 50 ":" 10 + $1 % 47) "," $1 % 7 "," $1 % 2 }' |
        exits 0 'column 1: unused' plaencode --save e --header no
}

@test "lines that are only copied give what split ones do, and a late gap is still filled" {
    (echo p,q,y && plagen -n 40000 | tr ' ' ,) >rows
    plaencode --save e rows | weights | cmp - <(plagen -n 40000)
    awk -F , -v OFS=, '{ print $2, $1, $3 }' rows | plaencode --restore e | weights | cmp - <(plagen -n 40000)
    echo NA,5,1 >>rows
    plaencode --restore e rows | tail -n 1 | holds '$1 * $1 < 0.001 && $2 == 5'
}

@test "--restore knows a header that begins as a comment does" {
    table 'price,# of rooms,y / 100,2,a / 250,4,b' | plaencode --save e >rows
    table '# of rooms,price / 3,180' | plaencode --restore e | weights | is '180 3'
    table '# by hand,today / 180,3' | plaencode --restore e | weights | is '180 3'
}

@test "--save knows such a header too, so later columns go by name" {
    for first in '% done' '# of kids'; do
        table "$first,age,y / 90,20,a / 10,60,b" | plaencode --save e | weights | is '90 20 a / 10 60 b'
        table "age,$first / 20,90" | plaencode --restore e | weights | is '90 20'
        table "$first,age / 90,20" | plaencode --restore e | weights | is '90 20'
        table '90,20' | plaencode --restore e | weights | is '90 20'
    done
    table '% share,x,y / low,1,a / high,2,b' | plaencode --save e | weights | is '0 1 1 a / 1 0 2 b'
    table '# 1 fan,a / my fan,b / you there,a / no fan,b' | plaencode --save e --text 1 | weights | wc -l | holds '$1 == 4'
    table '# p,q,y / 1,2,a / 3,4,b' | plaencode --save e >rows
    table 'q,p / 2,1' | plaencode --restore e | weights | is '1 2'
    for remark in '# 5,6,a / 1,2,a / 3,4,b' '# by hand / 1 2 a / 3 4 b' '# by,hand / 1,2,a / 3,4,b'; do
        table "$remark" | plaencode --save e | sed -n 1p | cut -d ' ' -f 3,4 | is 'c1 c2'
    done
}

@test "Python's words for a gap are gaps among numbers and dates" {
    for gap in None '<NA>'; do
        table "v,y / 30,a / $gap,b / 50,b / $gap,a" | plaencode --save e | weights | is '30 0 a / 40 1 b / 50 0 b / 40 1 a'
    done
    table 'v,y / 2020-01-01,a / NaT,b / 2022-01-01,b' | plaencode --save e | weights | cut -d ' ' -f 1,2 | is '2020 0 / 2021 1 / 2022 0'
    table 'v,y / None,a / Some,b' | plaencode --save e --header yes | weights | is '1 0 a / 0 1 b'
}

@test "a unit is the same in the plural" {
    table 'v,y / 1 year,a / 2 years,b / 3 years,a / 1 year,b / 5 years,b' | plaencode --save e | weights | is '1 a / 2 b / 3 a / 1 b / 5 b'
    table 'v,y / 2 m,a / 3 m,b / 4 m,a / 5 m,b' | plaencode --save e >rows
    table 'v / 7 ms' | refuses 'not a number like' plaencode --restore e
}
