#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2086
# An ordinary slip gives an error, and never a wrong answer or a lost file.
load common

named_rows() {
    echo p,q,y
    random_rows "${1:-1}" 40 2 | tr ' ' ,
}

@test "named rows must have been through just the filters that the model's rows had" {
    named_rows >rows
    plascale --save s rows | plaphi | plaaug | plapocket -n 9 >w
    plascale --restore s rows | plaphi | plaaug | plaerr w | holds '$1 < 0.5'
    named_rows 2 | plascale --save other >scaled
    for filters in cat plaphi 'plascale --restore s' 'plascale --restore other | plaphi' \
        'plascale --restore s | plascale --restore s | plaphi' 'plascale --unit | plaphi'; do
        for tool in 'plaerr w' 'plapredict w' 'platrain -i w -e 1'; do
            refuses "model's rows went through plascale --restore .scaling [0-9a-f]{8}. \| plaphi -d 2" \
                sh -c "cat rows | $filters | plaaug | $tool"
        done
    done
    refuses 'with --through' plaplot -w w rows
    plaaug rows | plapocket -n 9 >w
    refuses "model's rows went through no filter" sh -c 'plascale --restore s rows | plaaug | plaerr w'
    refuses 'earlier ones through no filter' sh -c '(plaaug rows; plaaug scaled) | platrain'
}

@test "rows that have lost their names still work, and those with none gain no line" {
    named_rows | plascale --save s | plaaug >rows
    plapocket -n 9 rows >w
    tail -n 40 rows | plaerr w | cmp - <(plaerr w rows)
    and_rows | plascale --save s | plaphi | plaaug | wc -l | holds '$1 == 4'
}

@test "a forgotten -u is caught, though the widths fit" {
    named_rows >rows
    plascale --unit rows | plaaug | plapocket -n 9 >w
    refuses 'of 1 features' sh -c 'cut -d , -f 1,2 rows | plascale --unit | plaaug | plapredict w'
}

@test "sparse and dense monomials never meet" {
    xor_rows >dense
    as_sparse dense >sparse
    plaphi dense | plaaug | platrain >w
    refuses 'must be dense' sh -c 'plaphi sparse | plaaug | plaerr w'
    plaphi sparse | plaaug | platrain >w
    plaphi sparse | plaaug | plaerr w | is 0
    refuses 'must be sparse' sh -c 'plaphi dense | plaaug | plaerr w'
}

@test "the names count wherever their line has been moved" {
    named_rows | plascale --save s >scaled
    (sed -n 2,20p scaled && sed -n 1p scaled && sed -n '21,$p' scaled) >moved
    plaaug scaled | platrain -e 2 >w
    plaaug moved | platrain -e 2 | cmp - w
    plaaug moved | platrain -e 1 | cmp - <(plaaug scaled | platrain -e 1)
    refuses 'stdin:41: these rows went through no filter' plaerr w < <(named_rows | plaaug | sort -r)
}

@test "every tool that writes rows or models marks its failure, and the next one fails too" {
    echo '1 x 1' >bad
    for tool in plaaug plaphi 'plascale --unit' platrain plapocket plamargin plamix; do
        exits 1 'bad:1: ' $tool bad
        [[ $(cat out) == "! ${tool%% *}: bad:1: "* ]]
        mv out failed
        refuses 'an earlier stage failed' plamix <(echo 1 2) failed
    done
    xor_rows | plaaug >rows
    exits 3 'not separable' plamargin rows
    mv out witness
    refuses 'not a model' plaerr witness rows
}

@test "a stage that is stopped by a signal fails its pipeline" {
    mkfifo rows
    for signal in TERM HUP; do
        # Under nohup, HUP is ignored, and the tools leave it so.
        if [[ $signal == HUP ]] && sh -c 'kill -HUP $$'; then continue; fi
        plagen -n 2000000000 >rows &
        exec 8<rows
        read -r _ <&8
        kill -$signal $!
        refuses 'earlier stage failed' platrain -e 1 <&8
        is '! plagen: stopped by a signal' <out
        exec 8<&-
        status=0
        wait $! || status=$?
        ((status == 128 + $(kill -l $signal)))
    done
}

@test "a standard stream that does not block is waited for" {
    plagen -n 200000 >rows
    nonblocking plagen -n 200000 </dev/null | (sleep 0.3 && cmp - rows)
    (sleep 0.3 && cat rows) | nonblocking plaaug | cmp - <(plaaug rows)
}

@test "an output option never replaces a file of another kind" {
    and_rows | plaaug >rows
    for command in 'platrain -t' 'platrain --stats' 'plapocket --trace-best' 'plamargin --stats' 'plascale --save'; do
        cp rows precious
        exits 2 'would overwrite precious, which is not a' $command precious rows
        cmp rows precious
        rm -f own
        $command own rows >w
        $command own rows >w
    done
    exits 2 'not a model' plagen --target precious
    cmp rows precious
}

@test "a file is replaced only when the run succeeds, and keeps its mode and its links" {
    and_rows | plaaug >rows
    platrain -t trace rows >w
    cp trace before
    chmod 600 trace
    ln -s trace link
    refuses 'cannot write' platrain -n 1 -t link --stats no/folder rows
    refuses 'overflow' platrain -r 1e308 -t link rows
    cmp trace before
    platrain -n 1 -t link rows >w
    [[ -L link && $(wc -l <trace) -eq 2 && -n $(find trace -perm 600) && -z $(find . -name '*.part*') ]]
}

@test "a whole scaling or target is kept though a later stage stops early" {
    plagen -n 100000 --target target >rows
    (plagen -n 100000 --target early || true) | head -n 1 >one
    cmp target early
    (plascale --save s rows || true) | head -n 1 >scaled
    plascale --restore s one | cmp - scaled
}

@test "a filter in --through writes no file" {
    and_rows >rows
    plascale --save s rows | plaaug | platrain >w
    cp s before
    refuses 'must not do' plaplot -w w --through 'plascale --sa=s | plaaug' rows
    cmp s before
}

@test "words that differ only in case or a stop are not two classes, unless named as such" {
    for slip in Setosa setosa. SETOSA!; do
        table "1 setosa / 2 b / 3 $slip" >rows
        refuses "rows:3: .*\"$slip\" looks like a slip for \"setosa\"" platrain -m -e 1 rows
        platrain -L "setosa,b,$slip" -e 1 rows | weights | wc -l | holds '$1 == 3'
    done
    table '1 a / 2 A / 3 C / 4 C++ / 5 <=50K / 6 >50K' | platrain -m -e 1 | weights | wc -l | holds '$1 == 6'
}

@test "a limit ends an endless stream, with the model that the rows before it give" {
    random_rows 1 300 3 2 holes >dense
    as_sparse dense >sparse
    for rows in dense sparse; do
        for limit in '-n 7' '--streak 4'; do
            (plaaug $rows && yes "$(plaaug $rows | sed -n 1p)" || true) | platrain -e 1 $limit | as_dense 4 >got
            plaaug $rows | platrain -e 1 $limit --stats stats | as_dense 4 | cmp - got
        done
    done
    table '1 1 a / 1 2 b / 1 x' | platrain -e 1 -n 1 | weights | is '-1 -1'
}

@test "control characters in labels reach neither a report nor a terminal" {
    table '1 1 \033[2Ja / 1 2 b\302\233' >rows
    platrain rows >w
    plaerr --report w rows | tr -dc '\033\233' | wc -c | holds '$1 == 0'
    plapredict w rows | is '\033[2Ja / b\302\233'
    need_script
    script -qec 'plapredict w rows; platrain rows' /dev/null </dev/null | tr -d '\r' >shown
    head -n 2 shown | is '?[2Ja / b??'
    tr -dc '\033\233' <shown | wc -c | holds '$1 == 0'
}

@test "a label that ends in a separator is read back as it was written" {
    for mark in ',' ';' '|'; do
        table "1 \"a$mark\" / 2 \"b 1$mark 2\" / 3 \"b 1$mark 2\" / 4 \"b 1$mark 2\"" >rows
        plaaug rows | platrain >w
        plaaug rows | plapredict w | is "a$mark / b 1$mark 2 / b 1$mark 2 / b 1$mark 2"
    done
}

@test "measurements are not taken for classes where -l was forgotten" {
    seq 40 | awk '{ print $1 % 2, $1 * 1.25 }' >rows
    refuses 'mostly differ.* -l' plafit rows
    plafit -l 1 rows | sed -n 1p | is '# labels: 0 1'
    seq 40 | awk '{ print $1 % 2, $1 }' | platrain -m -e 1 | weights | wc -l | holds '$1 == 40'
}
