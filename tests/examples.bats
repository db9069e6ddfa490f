#!/usr/bin/env bats
# shellcheck disable=SC2016
# Each script in examples/ teaches what it says it does.
load common

@test "demo.sh draws, and ends with no error" {
    "$ROOT/examples/demo.sh" >shown
    grep -qF '*****' shown
    tail -n 1 shown | is 'Its error: 0'
}

@test "iris.sh animates the ten corrections" {
    "$ROOT/examples/iris.sh" | weights | is '2 3.3999999999999977 -9.100000000000001'
    grep -c 'corrected\. ' iris.svg | is 10
}

@test "clouds.sh finds a line between the clouds" {
    "$ROOT/examples/clouds.sh" >w 2>said
    table '-1.7 1.6 / 1.3 -1.5' | plaaug | plapredict w | is '1 / -1'
    grep -Eq '>[12]?[0-9] of 840 rows wrong' clouds.svg
}

@test "noisy.sh: the pocket beats PLA's last line" {
    "$ROOT/examples/noisy.sh" | xargs | holds 'NF == 8 && $4 < $2 && $4 < 0.15 && $6 != $8'
    [[ -s last.svg && -s pocket.svg && -s no-worse-zeros.svg && -s no-worse-ones.svg ]]
}

@test "curves.sh: PLA fails, and succeeds after plaphi" {
    "$ROOT/examples/curves.sh" 2>&1 | grep -Eo 'not separable|: converged' | xargs |
        is 'not separable : converged not separable : converged'
    cat xor.svg circle.svg | grep -c '>0 of 150 rows wrong' | is 2
}

@test "homework.sh keeps within Novikoff's bound, and gives the published mean" {
    "$ROOT/examples/homework.sh" | xargs | holds '$2 > 0 && $2 < $4 && $4 <= $6'
    grep -q 'class="bar"' updates.svg
    [[ -z ${PLA_DATA:-} ]] ||
        "$ROOT/examples/homework.sh" "$PLA_DATA/hw1_15_train.dat" | xargs | holds '$2 > 38.5 && $2 < 41.5'
}

@test "dual.sh gives the book's counts" {
    "$ROOT/examples/dual.sh" | grep -v : | is '18 21 6 1 / 21 25 7 1 / 6 7 2 -1 / -3 2 0 -5'
    grep -c 'corrected\. ' dual.svg | is 7
}

@test "target.sh draws both lines, which are close" {
    "$ROOT/examples/target.sh" | holds '$1 > 0 && $1 < 0.2'
    grep -Ec '>(target f|hypothesis g)<|class="(other-)?boundary"' target.svg | is 4
}

@test "vectors.sh spells out the third update" {
    "$ROOT/examples/vectors.sh" >w
    grep -qF 'w = (0, -1.9, -3.3) + (1, 5.1, 1.4) = (1, 3.2, -1.9)' vectors-3.svg
    grep -c 'class="step"' vectors.svg | is 10
}

@test "errors.sh: the pocket ends below PLA, in and out of sample" {
    "$ROOT/examples/errors.sh" | tail -n 1 | tr , ' ' | holds '$3 < $1 && $4 < $2'
    grep -c 'class="curve"' errors.svg | is 4
}

@test "gap.sh: a narrow gap takes more updates" {
    "$ROOT/examples/gap.sh" | sed -n '1p;$p' | xargs | holds '$1 < $3 && $2 > 1.3 * $4'
    grep -q '>gap<' gap.svg
}

@test "widest.sh: the widest plane rests on both classes, and beats PLA" {
    "$ROOT/examples/widest.sh" >said
    head -n 2 said | xargs | holds '$4 < $2'
    tail -n +4 said | awk '{ print $NF }' | sort -u | is '-1 / 1'
    grep -q other-boundary widest.svg
}

@test "kernel.sh parts the semicircles" {
    "$ROOT/examples/kernel.sh" | holds '$1 < 0.02'
    grep -q '>0 of 300 rows wrong' kernel.svg
}

@test "and.c learns AND" {
    "$ROOT/.build/examples/and" | is 'weights -4 3 2 / classes 0 0 0 1'
}

@test "the library returns its errors, and gives the tools' weights" {
    library >got
    xor_rows | plaaug | platrain -e 7 -r 0.1 -a --order reshuffle -s 5 >wanted
    table '0 0 0 / 0 1 1 / 1 0 2 / 1 1 2' | plaaug | platrain -m >>wanted
    same_numbers wanted got
}

@test "xor.sh gives up, proves why, and then learns" {
    "$ROOT/examples/xor.sh" >said
    grep -Eo 'not separable|^sum: .*|: converged' said | is 'not separable / sum: 0 0 0 / : converged'
    grep -q '>0 of 4 rows wrong' xor-curve.svg
}

@test "textbook.c is at most 50 lines, and gives platrain's weights" {
    wc -l <"$ROOT/examples/textbook.c" | holds '$1 <= 50'
    and_rows | "$ROOT/.build/examples/textbook" 2 | is '-4 3 2'
    plagen -n 300 -d 5 --margin 0.02 >rows
    same_numbers <(plaaug rows | platrain) <("$ROOT/.build/examples/textbook" 5 <rows)
}

@test "analysis.sh finds the two thresholds that it planted" {
    "$ROOT/examples/analysis.sh" >said
    awk '$1 == "AUC" { print $2 }' said | holds '$1 > 0.8'
    grep -A 2 'matter most' said | tail -n 2 | cut -f 1 | is 'monthly bill>100 / months>8'
    tail -n 5 said | cut -f 2 | sort -u | is yes
    grep -q false_positive_rate roc.svg
}
