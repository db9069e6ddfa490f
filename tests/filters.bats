#!/usr/bin/env bats
# shellcheck disable=SC2016
# plaphi, plascale, plagen and plamix.
load common

@test "plaphi gives the monomials in scikit-learn's order, with their names" {
    table 'a,b,y / 2,3,no' | plaphi -d 3 |
        is '# columns: a b a^2 a*b b^2 a^3 a^2*b a*b^2 b^3 y # filters: plaphi -d 3 / 2 3 4 6 9 8 12 18 27 no'
    random_rows 1 20 4 >rows
    awk '{ n = NF - 1; OFMT = CONVFMT = "%.17g"; twos = threes = ""
           for (i = 1; i <= n; i++) for (j = i; j <= n; j++) {
               twos = twos " " $i * $j
               for (k = j; k <= n; k++) threes = threes " " $i * $j * $k }
           print $1, $2, $3, $4, twos, threes, $NF }' rows >wanted
    same_numbers wanted <(plaphi -d 3 rows) 1e-14
}

@test "plaphi keeps sparse rows sparse, with one index for each monomial" {
    table '1 1:2 2:3 3:5 / 1 1:2 3:5 / -1' | plaphi | weights |
        is '1 1:2 2:4 3:3 4:6 5:9 6:5 7:10 8:15 9:25 / 1 1:2 2:4 6:5 7:10 9:25 / -1 1:0'
    table '1 1:2 2:3 3:5' | plaphi -d 3 | weights | tr ' ' '\n' | sed -n 's/.*://p' | sort -n >sparse
    table '2 3 5' | plaphi -u -d 3 | tr ' ' '\n' | sort -n | cmp - sparse
}

@test "products of --rbf rows approach the Gaussian kernel" {
    table '0 0 0 / 0.5 0 0 / 1 -1 0.5 / 3 0 2' >rows
    plaphi -u --rbf 20000 --gamma 0.4 rows | paste -d ' ' rows - | awk '
        { for (j = 1; j <= NF; j++) x[NR, j] = $j
          for (i = 1; i <= NR; i++) {
              square = product = 0
              for (j = 1; j <= 3; j++) square += (x[i, j] - $j) ^ 2
              for (j = 4; j <= NF; j++) product += x[i, j] * $j
              bad += (product - exp(-0.4 * square)) ^ 2 > 0.025 ^ 2 } }
        END { exit bad || NR != 4 }'
}

@test "--rbf is fixed by the seed, whatever the rows and their form" {
    random_rows 1 9 4 2 holes >rows
    plaphi --rbf 5 rows >all
    tail -n 1 rows | plaphi --rbf 5 | cmp - <(tail -n 1 all)
    as_sparse rows | plaphi --rbf 5 | cmp - all
    [[ $(plaphi --rbf 5 -s 2 rows) != "$(cat all)" ]]
}

@test "each of plascale's methods equals awk's" {
    random_rows 1 5000 3 | awk '{ printf "%.17g %s %.17g %s\n", $1 + 1000, $2, $3 * 1e9, $4 }' >rows
    for method in standard range maxabs; do
        awk -v method=$method '
            FNR == 1 { pass++ }
            pass == 1 { n++; for (j = 1; j < NF; j++) { sum[j] += $j
                if (n == 1 || $j < low[j]) low[j] = $j; if (n == 1 || $j > high[j]) high[j] = $j } }
            pass == 2 { for (j = 1; j < NF; j++) square[j] += ($j - sum[j] / n) ^ 2 }
            pass == 3 { for (j = 1; j < NF; j++) {
                if (method == "standard") x = ($j - sum[j] / n) / sqrt(square[j] / n)
                if (method == "range") x = ($j - low[j]) / (high[j] - low[j])
                if (method == "maxabs") x = $j / (high[j] > -low[j] ? high[j] : -low[j])
                printf "%.17g ", x }
                print $NF }' rows rows rows >wanted
        plascale --save scaling --method $method rows >saved
        same_numbers wanted saved 1e-11
        plascale --restore scaling rows | cmp - saved
        plascale --save piped --method $method < <(cat rows) | cmp - saved
        cmp scaling piped
    done
}

@test "plascale brings a constant column to size 1, and keeps sparse rows sparse" {
    for method in standard range maxabs; do
        table '7,-2e9,0,1,no / 7,-2e9,0,3,yes' | plascale --save s --method $method | cut -d ' ' -f 1-3 | is '1 -1 0 / 1 -1 0'
    done
    table '1 1:10 2:-3 / -1 1:16 2:1' | plascale --save s --method range | is '1 1:0.625 2:-0.75 / -1 1:1 2:0.25'
    table '1 1:4 9:1 / -1 9:-2' >rows
    plascale --save s --method maxabs rows | is '1 1:1 9:0.5 / -1 9:-1'
    table '1 1:4 9:1 / -1 9:-2' | plascale --save s | is '1 1:2 9:0.6666666666666666 / -1 9:-1.3333333333333333'
}

@test "--unit brings rows of any size to length 1" {
    table '3 4 1 / 0 0 1 / 3e200 -4e200 1 / 3e-200 4e-200 1' | plascale --unit >got
    same_numbers got <(table '0.6 0.8 1 / 0 0 1 / 0.6 -0.8 1 / 0.6 0.8 1') 1e-15
}

@test "a scaling refuses rows that it was not fitted to" {
    table 'a,b,y / 1,1,no / 2,3,yes' | plascale --save s >scaled
    refuses 'say -u' plascale --restore s < <(table '1 2')
    refuses '"b" stands where the scaling has "a"' plascale --restore s < <(table 'b,a,y / 1,2,no')
    refuses 'not a scaling' plascale --restore <(echo 1 2) scaled
    refuses 'cut short' plascale --restore <(sed '$d' s) scaled
    refuses '2 scalings' plascale --restore <(cat s s) scaled
    refuses 'cut short' plascale --restore <(sed '$d' s && sed '$d' s) scaled
    refuses 'a scaling, not a model' plaweights s
}

@test "plagen keeps its margin, and its target gets every row right" {
    plagen -n 3000 -d 4 --margin 0.2 --target w >rows
    awk 'NR == FNR { split($0, w); for (j = 1; j <= NF; j++) square += $j * $j; next }
         { score = w[1]; for (j = 1; j < NF; j++) { score += w[j + 1] * $j; bad += $j * $j > 1 }
           lead = $NF * score / sqrt(square); if (FNR == 1 || lead < least) least = lead }
         END { print FNR, NF, bad, least }' w rows | holds '$1 == 3000 && $2 == 5 && !$3 && $4 >= 0.2 && $4 < 0.21'
    plaaug rows | plaerr w | is 0
    for shape in circle xor; do
        for features in 2 3; do
            plagen -n 2000 -d $features --shape $shape --target w >rows
            plaphi rows | plaaug | plaerr w | is 0
            awk '{ print $NF }' rows | mean | holds '$1 * $1 < 0.02'
        done
    done
    plagen --shape xor | awk '($1 * $2 < 0) != ($3 == 1) { exit 1 }'
    refuses 'lower it' plagen --margin 5
}

@test "plagen flips labels at the rate asked for" {
    paste -d ' ' <(plagen -n 40000) <(plagen -n 40000 --noise 0.2) |
        awk '$1 != $4 { exit 1 } { print ($3 != $6) }' | mean | holds '$1 > 0.193 && $1 < 0.207'
}

@test "plagen's clouds have their counts, means and deviations" {
    plagen --blob a:30000:-1.7,5:1.1,0.2 --blob b:20000:3,0:2 | awk '
        { n[$3]++; for (j = 1; j < 3; j++) { sum[$3, j] += $j; square[$3, j] += $j * $j } }
        END { for (c = 0; c < 2; c++) for (j = 1; j < 3; j++) {
            label = c ? "b" : "a"; m = sum[label, j] / n[label]
            print n[label], m, sqrt(square[label, j] / n[label] - m * m) } }' >got
    same_numbers got <(table '30000 -1.7 1.1 / 30000 5 0.2 / 20000 3 2 / 20000 0 2') 0.03
}

@test "plamix gives the mean of dense, sparse and multi-class models" {
    table '1 2 / 2 4' >one
    table '6 0' | plamix one - | is '3 2'
    table '0:1 5:2 / 0:3 2:1' | plamix | is '0:2 2:0.5 5:1'
    table '1 2 / 0:3 2:1' | plamix | is '0:2 1:1 2:0.5'
    table '# labels: a b c / 1 2 / 3 4 / 5 6 / # labels: a b c / 3 2 / 1 0 / 5 0' | plamix |
        is '# labels: a b c / 2 2 / 2 2 / 5 3'
}

@test "plamix refuses models whose labels, bias or widths differ" {
    refuses 'labels' plamix < <(table '# labels: a b / 1 2 / # labels: b a / 1 2')
    refuses 'labels' plamix < <(table '# labels: a b / 1 2 / 1 2')
    refuses 'bias' plamix < <(table '1 2 / # bias: none / 1 2')
    refuses '3 weights' plamix < <(table '1 2 / 1 2 3')
    refuses 'empty' plamix </dev/null
}

@test "a round of mixing works with an empty shard and shards of one class" {
    table '2 yes' | plaaug | platrain -n 0 -L no,yes >w
    for shard in '' '2 yes' '-4 no'; do table "$shard" | plaaug | platrain -e 1 -r 3 -i w; done |
        plamix | is '# labels: no yes / 0 6'
}
