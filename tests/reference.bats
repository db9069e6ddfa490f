#!/usr/bin/env bats
# Each variant equals the plain one in reference.awk, on dense and sparse rows.
load common

# agrees TOOL SETTING...: on the rows in "data", where a setting is NAME=VALUE or a bare flag.
agrees() {
    local tool=$1 setting options=(-m) variables=() tolerance=0
    shift
    for setting; do
        options+=("--$setting")
        [[ $setting == *=* ]] || setting+='=1'
        [[ $setting != average=1 ]] || tolerance=1e-11
        variables+=(-v "$setting")
    done
    plaaug data >rows
    awk "${variables[@]}" -f "$ROOT/tests/reference.awk" rows >wanted
    for cpu in $(cpu_paths); do
        PLA_CPU=$cpu "$tool" "${options[@]}" rows >got
        same_numbers wanted got $tolerance || fail "$tool $* differs on $cpu"
    done
    as_sparse data | plaaug | "$tool" "${options[@]}" | as_dense "$(awk '{ print NF; exit }' wanted)" >sparse
    same_numbers got sparse || fail "$tool $* differs on sparse rows"
}

# on_each_kind TOOL SETTING...
on_each_kind() {
    local shape seed=0
    for shape in '2 reals' '2 ties' '2 holes' '4 reals' '3 ties'; do
        # shellcheck disable=SC2086
        random_rows $((seed += 1)) 40 5 $shape >data
        echo "on $shape"
        agrees "$@"
    done
}

@test "PLA, with widths either side of each vector size, with and without ties" {
    for width in 1 2 3 4 6 7 8 14 15 16 31 32 64; do
        for kind in reals ties; do
            random_rows "$width" 50 "$width" 2 "$kind" >data
            agrees platrain epochs=6
        done
    done
}

@test "PLA to convergence, long enough for far rows to be skipped" {
    random_rows 3 1100 3 2 reals 0 >data
    agrees platrain epochs=70
    agrees platrain epochs=40 margin=0.5 average
}

@test "noisy rows, enough of them to be updated on in several batches" {
    for shape in '3 2 reals' '7 2 ties' '17 2 reals' '32 2 holes'; do
        # shellcheck disable=SC2086
        random_rows 4 2100 $shape 0.4 >data
        agrees platrain epochs=2 margin=0.5 balance average rate=0.3
        agrees platrain epochs=2 zero=positive
        agrees platrain updates=1025
    done
}

@test "a traced run, which goes one update at a time, ends as an untraced one does" {
    random_rows 5 2500 9 2 reals 0.3 | plaaug >rows
    for order in cyclic shuffle reshuffle random; do
        for limit in '-e 3' '-n 1500' '-e 3 --average --balance'; do
            # shellcheck disable=SC2086
            platrain --order $order $limit --stats - rows >wanted
            # shellcheck disable=SC2086
            platrain --order $order $limit --stats - --trace trace rows | cmp - wanted
        done
    done
}

@test "one pass over a stream" {
    on_each_kind platrain epochs=1
    random_rows 9 3000 9 >data
    plaaug data | platrain -e 1 --average >got
    plaaug data | awk -v epochs=1 -v average=1 -f "$ROOT/tests/reference.awk" >wanted
    same_numbers wanted got 1e-11
}

@test "classes either side of each vector size" {
    for classes in 3 4 5 8 9 17 33; do
        random_rows "$classes" 70 3 "$classes" >data
        agrees platrain epochs=2
    done
}

@test "several classes on rows wide enough for single precision to be tried first" {
    for shape in '80 3 reals' '95 3 ties' '97 6 holes'; do
        # shellcheck disable=SC2086
        random_rows 1 200 $shape 0.5 >data
        agrees platrain epochs=3
    done
    random_rows 2 100 81 3 ties 0.5 >whole
    for scale in 1 0.1 1e17 1e45 1e-30; do
        awk -v scale=$scale '{ for (j = 1; j < NF; j++) $j = j % 20 ? 0 : $j * scale } 1' whole >data
        agrees platrain epochs=4 margin=1
        agrees platrain epochs=4 zero=positive balance
    done
    cp whole data
    agrees platrain epochs=3 average
}

@test "a rate, a start from ones and a limit on updates" {
    on_each_kind platrain epochs=5 rate=0.1 init=ones
    on_each_kind platrain updates=17
}

@test "the rules for a score of zero" {
    on_each_kind platrain epochs=5 zero=negative
    on_each_kind platrain epochs=5 zero=positive
    # Here rivals tie with each other, above the true class.
    for seed in $(seq 10); do
        random_rows "$seed" 12 1 5 ties 0.9 >data
        agrees platrain epochs=3 zero=positive
        agrees platrain epochs=3 zero=negative
    done
}

@test "restarts, streaks and repeats" {
    on_each_kind platrain updates=60 order=restart
    on_each_kind platrain epochs=9 streak=6
    on_each_kind platrain epochs=3 repeat rate=0.25
}

@test "the average" {
    on_each_kind platrain epochs=5 average
    on_each_kind platrain updates=30 average order=restart
}

@test "a margin, passive-aggressive steps and class balance" {
    on_each_kind platrain epochs=5 margin=2
    on_each_kind platrain epochs=5 aggressive=0.3
    on_each_kind platrain epochs=5 balance
    on_each_kind platrain epochs=4 aggressive=1 margin=0.5 balance average rate=0.5
}

@test "the pocket in its three forms" {
    for accept in any no-worse better; do
        on_each_kind plapocket order=cyclic updates=70 accept=$accept
        on_each_kind plapocket order=cyclic updates=40 accept=$accept balance rate=0.01 init=ones
    done
}

@test "the pocket keeps the earliest best model of its trace, also where it takes shortcuts" {
    for shape in '3000 4 2 reals' '14000 20 2 ties' '2500 300 2 holes' '9000 30 3 reals' '5000 9 2 reals 0.01'; do
        # shellcheck disable=SC2086
        random_rows 1 $shape >data
        if [[ $shape == *holes ]]; then as_sparse data; else cat data; fi | plaaug >rows
        plapocket -m -n 600 --trace trace --stats stats rows | weights >w
        plaerr -c trace rows | awk 'NR == 1 || $1 < least { least = $1; at = NR } END { print least, at }' >best
        read -r least at <best
        field errors stats | is "$least"
        each=$(wc -l <w)
        weights trace | sed -n "$(((at - 1) * each + 1)),$((at * each))s/ #.*//p" | cmp - w
    done
}

@test "in each random order, every step of the trace corrects a mistake" {
    random_rows 2 30 3 | plaaug >rows
    for order in shuffle reshuffle random; do
        platrain --order $order -e 20 -i random --trace trace rows >w
        awk 'NR == FNR { row[NR] = $0; next }
             FNR > 1 { split(row[$NF], x); score = 0
                       for (j = 1; j <= 4; j++) { score += w[j] * x[j]; bad += $j != w[j] + x[5] * x[j] }
                       bad += x[5] * score > 0 }
             { for (j = 1; j <= 4; j++) w[j] = $j }
             END { exit bad || FNR < 20 }' rows trace
    done
}
