#!/usr/bin/env bats
# shellcheck disable=SC2016
# plamargin and plapocket --refine, against brute force.
load common

# The fewest rows wrong that any line leaves, for two features of small whole numbers. The order of
# the points changes only at directions across a pair of them, so it tries either side of each.
fewest_errors() {
    awk 'function try(a, b,    i, k, wrong) {
             for (k = 1; k <= NR; k++) {
                 for (i = 1; i <= NR; i++) wrong += (a * x[i] + b * y[i] > a * x[k] + b * y[k]) != (label[i] > 0)
                 if (wrong < least) least = wrong
                 if (NR - wrong < least) least = NR - wrong
                 wrong = 0 } }
         { x[NR] = $1; y[NR] = $2; label[NR] = $3 }
         END { least = NR; try(1, 0)
               for (p = 1; p <= NR; p++) for (q = 1; q <= NR; q++) {
                   dx = x[q] - x[p]; dy = y[q] - y[p]
                   if (!seen[dx, dy]++) { try(1e4 * dy + dx, dy - 1e4 * dx); try(1e4 * dy - dx, -dy - 1e4 * dx) } }
               print least }' "$@"
}

@test "Li Hang's example has the margin that algebra gives" {
    table '3 3 1 / 4 3 1 / 1 1 -1' | plaaug | plamargin --stats stats >w
    same_numbers <(tail -n 1 stats) <(awk 'BEGIN { printf "%.17g %.17g 117\n", sqrt(2) / 3, sqrt(26) }') 1e-12
    same_numbers w <(awk 'BEGIN { printf "%.17g %.17g %.17g\n", -4 / sqrt(18), 1 / sqrt(18), 1 / sqrt(18) }') 1e-12
}

@test "the verdict agrees with brute force, and no line separates the rows given as proof" {
    separable=0
    for seed in $(seq 60); do
        random_rows "$seed" $((4 + seed % 8)) 2 2 ties 0.05 >data
        plaaug data >rows
        if [[ $(fewest_errors data) == 0 ]]; then
            plamargin rows | plaerr - rows | is 0
            separable=$((separable + 1))
        else
            exits 3 'not separable' plamargin rows
            weights out >proof
            [[ $(wc -l <proof) -le 4 && -z $(grep -vxFf rows proof || true) ]]
            cut -d ' ' -f 2- proof | fewest_errors | holds '$1 > 0'
        fi
    done
    ((separable > 10 && separable < 50))
}

@test "the margin is that of the model and at least the target's, and PLA keeps within the bound" {
    for seed in $(seq 20); do
        plagen -n 80 -d $((1 + seed % 7)) --margin 0.02 -s "$seed" | plaaug >rows
        plamargin --stats stats rows >w
        read -r margin _ bound < <(tail -n 1 stats)
        plapredict --scores w rows | paste -d ' ' - rows |
            awk 'NR == 1 || $2 * $NF < least { least = $2 * $NF } END { printf "%.17g\n", least }' |
            holds "(\$1 / $margin - 1) ^ 2 < 1e-18 && \$1 >= 0.02"
        platrain --order random -k 20 --stats runs rows >w
        field updates runs | sort -n | tail -n 1 | holds "\$1 <= $bound"
    done
}

@test "badly scaled, constant and repeated columns, repeated rows and sparse rows all work" {
    random_rows 1 100 4 2 holes 0 | awk '{ print $1 * 1e6, $2 / 1e4, $3, $3, $4, 0, 5, $5; print }' |
        awk 'NF == 8 { print; print }' >data
    plaaug data >rows
    plamargin --stats dense rows | plaerr - rows | is 0
    as_sparse data | plaaug | plamargin --stats sparse | plaerr - rows | is 0
    same_numbers <(field margin dense) <(field margin sparse) 1e-9
    awk 'NR == 1 { print; $NF = -$NF } 1' rows >clash
    exits 3 'not separable' plamargin clash
}

@test "a column that is the sum of others changes no verdict, even once it is scaled" {
    for seed in $(seq 12); do
        random_rows "$seed" 60 4 2 ties 0.4 | awk '{ print $1 + $2, $3 - $4, $0 }' >data
        plaaug -x 1,2 data | exits 3 'not separable' plamargin
        plascale --save s data | plaaug | exits 3 'not separable' plamargin
        random_rows "$seed" 60 4 2 reals 0 | awk '{ printf "%.17g %s\n", $1 + $2, $0 }' | plascale --save s | plaaug >rows
        plamargin rows | plaerr - rows | is 0
    done
}

@test "what double precision cannot settle is undecided, never a guess" {
    table '1 -1 / 1.0000000000000002 1 / 1.0000000000000004 1' | plaaug >rows
    refuses undecided plamargin rows
}

@test "--refine finds the optimum with two features, among ties and collinear rows" {
    for seed in $(seq 25); do
        random_rows "$seed" $((10 + seed)) 2 2 ties 0.6 >data
        plaaug data >rows
        plapocket -n 3 --refine -v rows 2>err >w
        grep -q 'is optimal' err
        plaerr -c w rows | is "$(fewest_errors data)"
        plapredict --scores w rows | awk '$2 == 0 { exit 1 }'
    done
}

@test "--refine claims no optimum that rounding may hide, and is not misled by an offset" {
    need_plain_build
    for rows in '1700000000000007 6 -1 / 1700000000000015 16 1 / 1700000000000015 14 -1' '5e20 700 -1 / 70 800 1 / 10000 800 -1'; do
        table "$rows" | plaaug | plapocket --refine -v 2>err >w
        grep -Eq ' 0 of 3 rows wrong|refining$' err
    done
    random_rows 1 80 2 2 ties 0.3 >data
    awk '{ printf "%.0f %s %s\n", $1 + 1.7e12, $2, $3 }' data | plaaug | plapocket --refine --stats stats >w
    field errors stats | is "$(fewest_errors data)"
    awk '{ print $1 / 10, $2 / 10 + 0.7, $3 }' data | plaaug | plapocket --refine -v 2>err >w
    grep -q " $(fewest_errors data) of 80 rows wrong.*optimal" err
}

@test "--refine does as well as the plane that made the rows, at any scale, and beats the pocket" {
    need_plain_build
    plagen -n 300 -d 5 --noise 0.15 --target target >data
    most=$(plaaug data | plaerr -c target)
    awk '{ $1 = $1 * 1000 + 5000; $2 /= 1000; print }' data | plaaug >rows
    plapocket --refine rows | plaerr -c - rows | holds "\$1 <= $most && \$1 < $(plapocket rows | plaerr -c - rows)"
}
