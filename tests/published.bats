#!/usr/bin/env bats
# shellcheck disable=SC2016
# The answers of books, courses and scikit-learn, on the files as they are published.
load common

rows() {
    local name=$1
    shift
    plaaug "$@" "$PLA_DATA/$name"
}

median() {
    sort -n | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

@test "hw1_15, banknote, heart_scale and sonar give their weights on every CPU path" {
    need_data
    for cpu in $(cpu_paths); do
        export PLA_CPU=$cpu
        rows hw1_15_train.dat | platrain |
            is '-3 3.0841435999999995 -1.5830809999999997 2.391305 4.5287635'
        rows data_banknote_authentication.txt | platrain -e 10 --stats stats | weights |
            is '53 -42.402909699999995 -29.66451 -32.90602400000001 -14.320349000000013'
        field errors stats | is 16
        rows heart_scale | platrain -e 10 --stats stats | cut -d ' ' -f 1-3 |
            is '0:5 1:-1.166671200000002 2:1'
        field errors stats | is 51
        [[ -z ${PLA_INSTRUMENTED:-} ]] || continue
        rows sonar.all-data | platrain -e 300000 --stats stats | weights | cut -d ' ' -f 1-2 |
            is '219 -385.11100001313554'
        field epochs stats | is 275227
    done
}

@test "hw1_15 takes 45 updates, 41 if zero is positive, and 60 with restarts" {
    need_data
    rows hw1_15_train.dat >hw
    platrain --stats stats --trace trace hw >w
    tail -n 1 stats | is '1\t45\t3\t0\t400'
    tail -n 1 trace | holds '$NF == 136'
    platrain --zero positive --stats stats hw >w
    field updates stats | is 41
    platrain --order restart --stats stats hw >w
    field updates stats | is 60
}

@test "Li Hang's example updates on the book's rows" {
    need_data
    rows lihang_2-1.txt | platrain --order restart --trace trace | is '-3 1 1'
    awk '{ print $NF }' trace | xargs | is '0 1 3 3 3 1 3 3'
}

@test "iris gives the weights of plain Python and of Raschka" {
    need_data
    head -n 100 "$PLA_DATA/iris.data" | plaaug -x 2,4 >iris
    platrain -L Iris-versicolor,Iris-setosa --zero negative --stats stats iris | weights |
        is '2 3.3999999999999977 -9.100000000000001'
    field updates stats | is 10
    same_numbers <(echo -0.4 -0.68 1.82) <(platrain -r 0.2 --zero positive iris) 1e-9
}

@test "the average on banknote is scikit-learn's" {
    need_data
    rows data_banknote_authentication.txt | platrain -e 10 --average >w
    same_numbers w <(echo 33.9188046647 -30.5585955179 -20.4128732522 -24.5121741077 -3.17315702792) 1e-10
}

@test "optdigits leaves 126 test rows wrong, 90 averaged, and 61 with plaphi too" {
    need_data
    rows optdigits.tra | platrain -m -e 10 --stats stats >w
    field updates stats | is 2365
    rows optdigits.tes | plaerr -c w | is 126
    rows optdigits.tra | platrain -m -e 10 -a >w
    rows optdigits.tes | plaerr -c w | is 90
    plaphi "$PLA_DATA/optdigits.tra" | plaaug | platrain -m -e 10 -a >w
    plaphi "$PLA_DATA/optdigits.tes" | plaaug | plaerr -c w | is 61
}

@test "the homework's means over 2,000 seeds" {
    need_data
    rows hw1_15_train.dat | platrain --order shuffle -k 2000 --stats stats >w
    field updates stats | mean | holds '$1 > 38.5 && $1 < 41.5'
    rows hw1_18_train.dat >train
    rows hw1_18_test.dat >held
    plapocket -n 50 -k 2000 train | plaerr - held | mean | holds '$1 > 0.127 && $1 < 0.137'
    plapocket -n 100 -k 2000 train | plaerr - held | mean | holds '$1 > 0.110 && $1 < 0.120'
    platrain --order random -n 50 -k 2000 train | plaerr - held | mean | holds '$1 > 0.335 && $1 < 0.375'
}

@test "the 2020 homework's medians" {
    need_data
    rows hw1_2020_train.dat | platrain --order random --zero negative --streak 500 -k 1000 --stats stats >w
    field updates stats | median | is 11
    cut -d ' ' -f 1 w | median | is -7
    rows hw1_2020_train.dat -b 10 | platrain --order random --zero negative --streak 500 -k 1000 --stats stats >w
    field updates stats | median | is 15
}

@test "every file is read as it is" {
    need_data
    while read -r name count fields; do
        rows "$name" | weights | awk '{ width[NF] } END { for (w in width) print NR, w }' | is "$count $fields"
    done < <(table 'data_banknote_authentication.txt 1372 6 / ex2data1.txt 100 4 / ex2data2.txt 118 4 / hw1_15_train.dat 400 6 / hw1_18_test.dat 500 6 / hw1_18_train.dat 500 6 / hw1_2020_train.dat 100 12 / ionosphere.data 351 36 / iris.arff 150 6 / iris.data 150 6 / lihang_2-1.txt 3 4 / optdigits.tes 1797 66 / optdigits.tra 3823 66 / out.dta 250 4 / pima-indians-diabetes.csv 768 10 / sonar.all-data 208 62')
    rows wdbc.data -x 1 -l 2 | awk 'NF == 32' | wc -l | holds '$1 == 569'
    rows heart_scale | wc -l | holds '$1 == 270'
    rows iris_decimal_comma_train.txt | cut -d ' ' -f 2-5 >values
    same_numbers values <(tr -d '\r' <"$PLA_DATA/iris_decimal_comma_train.txt" | tr , . | awk '{ print $1, $2, $3, $4 }')
    refuses 'wisconsin.data:24: column 7: "\?"' rows breast-cancer-wisconsin.data
}

@test "three spellings of iris give the same values" {
    need_data
    rows iris_seaborn.csv | weights | cut -d ' ' -f 1-5 >wanted
    for name in iris_R_rownames.csv iris_bom_semicolon.csv; do
        same_numbers wanted <(rows "$name" | weights | cut -d ' ' -f 1-5)
    done
}

@test "plamargin finds SciPy's margins" {
    need_data
    while read -r name margin radius; do
        rows "$name" | plamargin --stats stats >w
        tail -n 1 stats | holds "(\$1 / $margin - 1) ^ 2 < 1e-14 && (\$2 / $radius - 1) ^ 2 < 1e-14"
    done < <(table 'lihang_2-1.txt 0.471404521 5.09901951 / hw1_15_train.dat 0.0664579708 2.05052997 / sonar.all-data 0.00107931339 4.05347042')
    rows wdbc.data -x 1 -l 2 >wdbc
    plamargin --stats stats wdbc | plaerr - wdbc | is 0
    field margin stats | holds '$1 > 4e-5 && $1 < 4.14e-5'
}

@test "plamargin refutes the sets that are not separable" {
    need_data
    sed -n 51,150p "$PLA_DATA/iris.data" >iris
    for file in iris "$PLA_DATA"/{hw1_18_train.dat,data_banknote*,ionosphere.data,pima*,heart_scale,ex2data?.txt,out.dta}; do
        plaaug "$file" >all
        exits 3 'not separable' plamargin all
        [[ -z $(weights out | grep -vxFf all || true) ]]
    done
}

@test "with no options sonar converges, and wdbc is sent to plascale" {
    need_data
    need_plain_build
    rows sonar.all-data | platrain | weights | holds '$1 == 219'
    rows wdbc.data -x 1 -l 2 >wdbc
    exits 3 'are separable.*plascale' platrain wdbc
}

@test "--refine reaches each optimum, and does as well as random coordinate descent" {
    need_data
    need_plain_build
    sed -n 51,150p "$PLA_DATA/iris.data" | plaaug | plapocket --refine --stats stats >w
    field errors stats | is 1
    while read -r name most; do
        rows "$name" >all
        plapocket --refine all | plaerr -c - all | holds "\$1 <= $most"
    done < <(table 'ex2data1.txt 7 / ex2data2.txt 42 / out.dta 58 / data_banknote_authentication.txt 7 / ionosphere.data 9 / heart_scale 26 / pima-indians-diabetes.csv 148')
}

@test "the Titanic's test rows come out with their ids, and messages are told from spam" {
    need_data
    plaencode --save e -l Survived --id PassengerId "$PLA_DATA/titanic-train.csv" | plaaug | plafit >w
    plaencode --restore e "$PLA_DATA/titanic-test.csv" | plaaug | plapredict w | cut -f 1 | cmp - <(seq 892 1309)
    plaweights w | sort -k2,2g | head -n 1 | holds '$1 == "Sex=male"'
    plaencode --save e -l 1 --text 2 "$PLA_DATA/sms.tsv" | plaaug | plafit --folds 5 | holds '$1 < 0.016'
}

@test "least squares and the RBF kernel give NumPy's answers" {
    need_data
    plaaug "$PLA_DATA/hw1_18_train.dat" | platrain -i least-squares -n 0 |
        same_numbers <(echo 0.58914538401 -0.98575141090 -1.23352614262 -0.61879340808 1.17658168170) - 1e-10
    need_plain_build
    kernel() { plaphi --kernel rbf --gamma 0.001 --basis "$PLA_DATA/optdigits.tra" "$PLA_DATA/optdigits.$1"; }
    kernel tra | platrain --dual -m -e 10 --stats stats >w
    field updates stats | is 339
    kernel tes | plaerr -c w | is 49
}
