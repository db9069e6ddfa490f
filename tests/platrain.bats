#!/usr/bin/env bats
# shellcheck disable=SC2016
# platrain and plapocket: starts, orders, trials, and how a run ends.
load common

@test "AND gives -4 3 2 after 18 updates in 9 epochs on every CPU path" {
    for cpu in $(cpu_paths); do
        and_rows | plaaug | PLA_CPU=$cpu platrain --stats stats 2>err | is '-4 3 2'
        is 'seed\tupdates\tepochs\terrors\trows / 1\t18\t9\t0\t4' <stats
        [[ ! -s err ]]
    done
}

@test "two close points take 365 updates" {
    table '9 -1 / 10 1' | plaaug | platrain -v 2>err | is '-19 2'
    grep -q 'converged after 365 updates' err
}

@test "on XOR it stops, says why, points to plapocket and exits 3" {
    xor_rows | plaaug >rows
    exits 3 'not separable.*plapocket' platrain rows
    holds 'NF == 3' <out
    platrain -e 5 rows | holds 'NF == 3'
    plapocket rows | plaerr - rows | is 0.25
}

@test "without a constant column it points to plaaug" {
    and_rows >rows
    exits 3 plaaug platrain rows
}

@test "past 1,000 epochs it carries on if the bound allows, and otherwise points to plascale" {
    table '99 -1 / 100 1' | plaaug | platrain --stats stats | is '-199 2'
    field epochs stats | holds '$1 > 1000'
    table '99999 -1 / 100000 1' | plaaug >rows
    exits 3 'are separable.*plascale' platrain rows
}

@test "with three classes it gives up after 1,000 epochs" {
    table '0 a / 1 b / 2 a / 3 c' | plaaug >rows
    exits 3 'not converged after 1000 epochs' platrain -m rows
}

@test "a row of zeros ends every variant" {
    table '0 0 1 / 1 1 -1' >rows
    for options in '' --repeat '--order restart' '--order random' '--margin 1' '--aggressive 1'; do
        # shellcheck disable=SC2086
        exits 3 'not converged' platrain $options rows
    done
}

@test "it does not say that PLA would never stop where --zero lets it" {
    table '0 0 -1 / 1 99 -1 / 1 100 1' >rows
    exits 3 'allow more with -e' platrain --zero negative rows
    platrain --zero negative -e 100000 rows | plaerr - rows | is 0
}

@test "three epochs and then six more equal nine" {
    for classes in 2 4; do
        random_rows 1 60 5 $classes holes >dense
        as_sparse dense >sparse
        for rows in dense sparse; do
            plaaug $rows | platrain -m -e 3 >w
            plaaug $rows | platrain -e 6 -i w | cmp - <(plaaug $rows | platrain -m -e 9)
        done
    done
}

@test "a starting model brings its labels, and empty input gives it back" {
    table '# labels: no yes / 1 2' >w
    platrain -i w </dev/null | cmp - w
    platrain -e 1 -i w </dev/null | cmp - w
    table '1 3 no' | platrain -e 1 -i w | is '# labels: no yes / 0 -1'
    refuses 'no rows' platrain </dev/null
}

@test "trials equal separate runs, in seed order" {
    random_rows 1 50 3 | plaaug >rows
    for learner in 'platrain --order shuffle' 'platrain -i random' plapocket; do
        for seed in 5 6 7; do $learner -n 40 -s $seed rows; done >separate
        $learner -n 40 -k 3 -s 5 --stats stats rows | cmp - separate
        field seed stats | is '5 / 6 / 7'
        field errors stats | cmp - <(plaerr -c separate rows)
        sort -u separate | wc -l | holds '$1 == 3'
    done
}

@test "platrain and plapocket write the same trace for the same seed and order" {
    random_rows 1 50 3 2 reals 0.5 | plaaug >rows
    for order in cyclic shuffle reshuffle random restart; do
        platrain -n 90 -s 4 --order $order -t one rows >w
        plapocket -n 90 -s 4 --order $order -t other rows >w
        cmp one other
        wc -l <one | holds '$1 == 91'
    done
    head -n 1 one | is '0 0 0 0 # epoch 0 row 0'
}

@test "each order visits the rows as it says" {
    # With a huge margin every visit is an update, so the trace shows them all.
    random_rows 1 30 2 | plaaug >rows
    visits() {
        platrain --margin 1e9 -e 2 --order "$1" -t trace rows >w
        awk -v epoch="$2" '$(NF - 2) == epoch { print $NF }' trace
    }
    visits cyclic 2 | cmp - <(seq 30)
    visits restart 2 | is 1
    visits shuffle 1 >first
    visits shuffle 2 | cmp - first
    sort -n first | cmp - <(seq 30)
    [[ $(cat first) != "$(seq 30)" && $(visits reshuffle 2) != "$(visits reshuffle 1)" ]]
    visits reshuffle 2 | sort -n | cmp - <(seq 30)
    visits random 1 | awk '!seen[$1]++ { kinds++ } END { print NR, kinds }' | holds '$1 == 30 && $2 < 30'
}

@test "learning from a stream equals learning from rows in memory" {
    random_rows 1 20000 3 >data
    for labels in 's/ -1$/ b/; s/ 1$/ a/' 's/ -1$/ a/; s/ 1$/ b/' '/ -1$/d' '/ 1$/d'; do
        sort -s -k 4,4 data | sed "$labels" | plaaug >rows
        platrain -e 1 -a -i ones rows | cmp - <(platrain -e 1 -a -i ones --stats stats rows)
    done
}

@test "--labels sets the positive class, and three imply -m" {
    table '0 a / 1 b' | plaaug >rows
    platrain -L b,a rows | is '# labels: b a / 1 -2'
    platrain -L a,b,c rows | weights | wc -l | holds '$1 == 3'
    refuses ':2: .*"b" is not one of --labels' platrain -L a,c rows
}

@test "options that contradict each other are a usage error" {
    and_rows | plaaug >rows
    exits 2 contradict platrain --margin 1 --zero negative rows
    exits 2 contradict platrain --aggressive 1 --margin 0 rows
    exits 2 contradict plapocket --order restart --accept better rows
    table '# labels: a b / 1 1 1' >w
    exits 2 contradict platrain -i w -L b,a rows
    table '1 a / 2 b / 3 c' >rows
    exits 2 'two classes' plapocket -m --refine rows
}

@test "the pocket makes 10,000 updates, or fewer if no row is wrong" {
    xor_rows | plaaug | plapocket --stats stats >w
    field updates stats | is 10000
    and_rows | plaaug | plapocket --stats stats >w
    tail -n 1 stats | holds '$2 < 100 && $4 == 0'
}

@test "long work shows its progress on a terminal, and nowhere else" {
    need_script
    random_rows 1 50 2 | plaaug >rows
    script -qec '(cat rows; sleep 1.5; cat rows) | platrain -e 1 >w' /dev/null </dev/null >shown
    grep -q '100 rows read' shown
    (cat rows && sleep 1.2 && cat rows) | platrain -e 1 2>err | cmp - w
    [[ ! -s err ]]
}
