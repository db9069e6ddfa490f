#!/usr/bin/env bats
# shellcheck disable=SC2016
# The same bytes come out on every CPU path and with any number of threads.
load common

same_everywhere() {
    local cpu threads=1
    PLA_CPU=portable PLA_THREADS=1 bash -e -o pipefail -c "$1" >wanted || fail "it fails: $1"
    [[ -s wanted ]]
    for cpu in $(cpu_paths); do
        PLA_CPU=$cpu PLA_THREADS=$((threads += 2)) bash -e -o pipefail -c "$1" | cmp - wanted || fail "$cpu: $1"
    done
}

# Rows whose scores nearly cancel, so that the order of a sum decides its sign.
near_ties() {
    random_rows "$1" 1500 19 2 ties | awk -v scale="$2" '
        { for (j = 1; j < NF; j++) printf "%.17g ", $j * scale * (j % 3 == 0 ? 0.1 : j % 3 == 1 ? 0.3 : 1e-16)
          print $NF }'
}

@test "near-ties, also beyond float32's range, give the reference's weights" {
    for scale in 1 1e45 1e140 1e-50 1e-160; do
        near_ties 1 $scale >rows
        same_everywhere 'platrain -e 4 rows'
        same_numbers wanted <(awk -v epochs=4 -f "$ROOT/tests/reference.awk" rows)
        same_everywhere 'plapocket -n 200 rows; platrain -e 30 --order shuffle rows'
    done
}

@test "the pocket's best is the trace's, among near-ties and beyond float32's range" {
    for scale in 1 1e25 1e45 1e-50; do
        (near_ties 1 $scale && near_ties 2 $scale) >rows
        same_everywhere 'plapocket -n 400 --trace trace rows | plaerr -c - rows'
        plaerr -c trace rows | sort -n | sed -n 1p | cmp - wanted
    done
}

@test "a long run on few rows, which keeps their margins up to date, gives the reference's weights" {
    for scale in 1 1e45 1e-50; do
        near_ties 3 $scale | sed -n 1,45p >rows
        same_everywhere 'platrain -e 900 rows'
        same_numbers wanted <(awk -v epochs=900 -f "$ROOT/tests/reference.awk" rows)
    done
    # Sparse rows take none of those shortcuts.
    random_rows 4 30 9 2 ties 0.5 >data
    plaaug data >rows
    for options in 'platrain -r 0.1 --zero positive' 'platrain --order shuffle --balance --margin 0.3' \
        'platrain --order restart -a' 'platrain --aggressive 0.1' 'plapocket --order cyclic --accept no-worse'; do
        same_everywhere "$options -e 2000 rows"
        as_sparse data | plaaug | $options -e 2000 | as_dense 10 | same_numbers wanted -
    done
}

@test "the pocket's best is the trace's with several classes, among near-ties too" {
    for shape in '3 ties' '4 reals' '7 ties'; do
        # shellcheck disable=SC2086
        random_rows 5 2200 6 $shape 0.3 | plaaug >rows
        same_everywhere 'plapocket -m -r 0.1 -n 700 --trace trace rows | plaerr -c - rows'
        plaerr -c trace rows | sort -n | sed -n 1p | cmp - wanted
    done
}

@test "the pocket keeps the same weights on very sparse rows as on dense ones" {
    for scale in 1 0.1 1e-40; do
        random_rows 6 300 8 2 ties 0.2 | awk -v scale=$scale '
            { for (j = 1; j < NF; j++) for (k = 0; k < 15; k++) printf "%s ", (k == NR * j * j % 97 % 15 ? $j * scale : 0)
              print $NF }' >data
        for options in '' '-r 0.3 --balance' '--accept better -r 0.7' '--accept no-worse -i ones'; do
            same_everywhere "plaaug data | plapocket -n 500 $options"
            # shellcheck disable=SC2086
            as_sparse data | plaaug | plapocket -n 500 $options | as_dense 121 | same_numbers wanted -
        done
    done
}

@test "many classes, whose sparse weights are listed by column, learn and score as on dense rows" {
    random_rows 7 400 12 70 holes 0.5 | awk '{ for (j = 6; j < NF; j++) if (NR % j) $j = 0; print }' >data
    plaaug data >dense
    as_sparse data | plaaug >sparse
    labels=$(cut -d ' ' -f 13 data | sort -un | paste -s -d , -)
    for learner in 'platrain -m -e 3 -a' "platrain -L $labels -e 1 -a" 'plapocket -m -n 90 --accept no-worse'; do
        $learner dense >w
        same_everywhere "$learner sparse"
        as_dense 13 <wanted | same_numbers w -
        plapredict --scores wanted sparse | cmp - <(plapredict --scores w dense)
        plamix wanted wanted wanted | as_dense 13 | same_numbers <(plamix w w w) -
    done
    plapocket -m -n 5 -t trace sparse >w
    plaerr trace sparse | cmp - <(plaerr trace dense)
}

@test "the pocket improves on rows too near the plane for float32 to place them" {
    random_rows 1 6000 3 | awk '{ printf "%s %s %.17g %d\n", $1, $2, 1e-9 * $3 - 0.3 * $1 - 0.7 * $2, ($3 > $1 / 2 ? 1 : -1) }' >rows
    table '# bias: none / 0.3 0.7 1' >start
    same_everywhere 'plapocket -i start -r 1e-12 -n 600 --trace trace rows | plaerr -c - rows'
    plaerr -c trace rows | sort -n | sed -n 1p | cmp - wanted
}

@test "a sign that only the left-to-right sum gives is the one used" {
    # Left to right the ones are lost against 1e16, and the score is -1. In lanes it is 13.
    echo 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 >w
    echo 1 1e16 1 1 1 1 1 1 1 1 1 1 1 1 1 -1e16 -1 -1 >rows
    same_everywhere 'platrain -i w -e 2 rows'
    cmp w wanted
    same_everywhere 'cat w w w | plaerr - rows'
    is '0 / 0 / 0' <wanted
}

@test "trials and the pocket" {
    plagen -n 15000 -d 20 --noise 0.05 | plaaug >rows
    same_everywhere 'plapocket -n 700 -k 2 --stats - rows; plapocket -n 700 --balance rows'
    random_rows 1 60 5 5 | plaaug >rows
    same_everywhere 'platrain -m -a -e 5 --order reshuffle -k 300 --stats - rows'
}

@test "the filters" {
    same_everywhere 'plagen -n 20000 -d 3 --noise 0.1'
    mv wanted rows
    same_everywhere 'plaphi -d 3 rows; plaphi --rbf 9 rows; plascale --save s rows; plascale --unit rows'
}

@test "the geometry and the pictures" {
    random_rows 1 200 5 2 reals 0 | plaaug >rows
    same_everywhere 'plamargin --stats - rows; platrain -n 9 -t trace rows; plaplot -w trace rows'
    random_rows 1 25 4 2 reals 0.6 | plaaug >rows
    same_everywhere 'plapocket --refine rows'
}

@test "a seed means the same run on every machine and libc" {
    # These pin the generator: changing them would change every user's seeded results.
    plagen -n 2 -s 7 | is '-0.444562 0.963478 1 / 0.941818 0.034374 1'
    and_rows | plaaug | platrain --order reshuffle -i random -s 7 | is '-2.212908621021289 1.9406339806084199 1.225703038073169'
}

@test "a command that fails on every path is noticed" {
    if (same_everywhere 'echo one; false; echo two'); then fail 'it passed'; fi
}

@test "each accelerator engages, and spares most of the plain loop's work" {
    accelerators >shares
    cut -d ' ' -f 1 shares | xargs | is 'scan screening float32 pruning gram running pruning-classes'
    awk '!($2 > 0 && $2 < 0.7) { print; exit 1 }' shares
}

@test "a large table of mostly zeros, which is held as sparse rows, gives the same models" {
    awk 'BEGIN { for (i = 1; i <= 4000; i++) { line = 1
        for (j = 1; j < 80; j++) line = line " " ((i * 7 + j * j) % 11 ? 0 : (i * j) % 9 - 4)
        print line, i * 7 % 11 % 3 } }' >rows
    same_everywhere 'platrain -m -e 2 rows'
    same_numbers <(weights wanted) <(platrain -m -e 1 -L 0,1,2 rows rows | weights)
    same_everywhere 'plafit rows'
    same_numbers <(weights wanted) <(cut -d ' ' -f 2- rows | as_sparse | plaaug | plafit | as_dense 80 | weights) 1e-9
}

# short_rows SEED CLASSES KIND NOISE FACTOR FORMAT: enough rows to be packed as floats.
short_rows() {
    random_rows "$1" 14003 19 "$2" "$3" "$4" | awk -v factor="$5" -v format="$6 " '
        { for (j = 1; j < NF; j++) printf format, $j * factor; print $NF }'
}

# A limit on the updates keeps the rows as doubles.
same_as_unpacked() {
    same_everywhere "platrain $* rows 2>&1"
    platrain -n 1000000000 "$@" rows 2>&1 | cmp - wanted || fail "unpacked: $*"
}

@test "a large table of short numbers, which is packed as floats, gives the reference's weights" {
    for shape in 'reals 0.1 1 %.6f' 'ties 0.1 0.1 %.1f' 'reals 0.1 300 %d'; do
        # shellcheck disable=SC2086
        short_rows 1 2 $shape >rows
        same_everywhere 'platrain -e 4 rows'
        same_numbers wanted <(awk -v epochs=4 -f "$ROOT/tests/reference.awk" rows)
        same_as_unpacked -e 4 -a -r 0.3 --margin 0.5 -i random -v
    done
    same_as_unpacked -e 4 --zero positive
    short_rows 2 5 reals 0.1 10 %.2f >rows
    same_as_unpacked -m -e 4 -a -v
    short_rows 2 3 ties 0.1 0.3 %.1f >rows
    same_as_unpacked -m -e 4 -r 0.1
}

@test "packed rows give the same weights at the ends of float32's range" {
    for factor in 1267650600228229401496703205376 7.8886090522101181e-31; do # 2^100 and 2^-100
        short_rows 3 2 ties 0.1 $factor %.17g >rows
        same_as_unpacked -e 4
    done
    short_rows 3 2 reals 0.1 1 %.3f >rows
    for options in '-r 1e-44' '-r 1e40' '--margin 1e300'; do
        # shellcheck disable=SC2086
        same_as_unpacked -e 4 $options
    done
}

@test "packed rows are unpacked whole for a longer number, a row's weight or a long run" {
    short_rows 4 2 reals 0 1 %.3f >short
    cp short rows
    same_as_unpacked -e 30 -v
    (cat short short && random_rows 5 1 19 | awk '{ $1 = "0.12345678912"; print }' && cat short) >rows
    same_as_unpacked -e 4
    (cat short && sed '3!d; s/$/ # @weight=2/' short) >rows
    same_as_unpacked -e 4
}

@test "packed rows take about half the memory" {
    need_plain_build
    short_rows 6 2 reals 0.1 1 %.3f >some
    for _ in $(seq 30); do cat some; done >rows
    PLA_THREADS=1 peak kilobytes platrain -e 4 rows >w
    holds '$1 < 48000' <kilobytes # as doubles the rows take 62,357 kB
}

@test "the moments of dense rows have the digits of those that are added one by one" {
    random_rows 3 700 19 | awk '{ $2 += 1e6; print $0, 1 }' >rows
    same_everywhere 'plascale --save s -x 21 rows'
    # A row of weight 0 changes nothing, but sends all the rows the plain way.
    (head -n 1 rows | sed 's/1$/0/' && cat rows) | plascale --save weighted --weight 21 >/dev/null
    cmp s weighted
}
