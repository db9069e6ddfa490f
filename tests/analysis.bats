#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2086
# Bins, probabilities, ROC curves, held-out rows and effects, each against awk.
load common

@test "bins are steps at round cuts near the quantiles, dense and sparse" {
    awk 'BEGIN { print "age,flag,y"; for (i = 0; i < 20000; i++) print i * 7919 % 8000 / 100 "," i % 2 "," i % 3 }' >rows
    plaencode --save e --bins 4 rows >got
    head -n 1 got | cut -d '#' -f 2 | is ' columns: age age>20 age>40 age>60 flag y '
    awk -F , 'NR > 1 { print $1, ($1 > 20), ($1 > 40), ($1 > 60), $2, $3 }' rows >wanted
    weights got | cmp - wanted
    dribble 1 <rows | PLA_THREADS=3 plaencode --save again --bins 4 | cmp - got
    plaencode --save again --bins 4 --sparse rows | weights | sed 's/ 1:0$//' | cmp - <(as_sparse wanted)
    table 'age,flag / NA,1' | plaencode --restore e | weights | holds '$2 == 1 && $4 == 0'
    table 'x,y / 0,a / 0,a / 0,b / 0,a / 0,b / 1,b / 2,a' | plaencode --save e --bins 16 | grep -o 'x>[^ ]*' | is 'x>0 / x>1'
    exits 2 'from 2 to 256' plaencode --save e --bins 1 rows
}

@test "bins let a column's effect bend" {
    plagen -n 3000 | awk '{ print $1, $2, ($1 * $1 > 0.25) }' >rows
    plaencode --save e rows | plaaug | plafit --folds 5 | holds '$1 > 0.3'
    plaencode --save e --bins 16 rows | plaaug | plafit --folds 5 | holds '$1 < 0.03'
}

@test "plafit's scores minimise the log loss with Platt's targets, and give the probabilities" {
    random_rows 2 500 3 | plaaug >rows
    plafit rows >w
    plapredict --scores w rows | paste -d ' ' - rows >scored
    # At the minimum, the slope of the loss in the factor is 0.
    awk 'NR == FNR { size[$NF]++; next }
        { target = $NF > 0 ? (size[1] + 1) / (size[1] + 2) : 1 / (size[-1] + 2); slope += (1 / (1 + exp(-$2)) - target) * $2 }
        END { print slope }' scored scored | holds '$1 * $1 < 1e-8'
    awk '{ printf "%s %.17g\n", $1, 1 / (1 + exp(-$2)) }' scored | same_numbers - <(plapredict --probability w rows) 1e-12
    awk '{ loss += log(1 + exp(-$NF * $2)) } END { printf "log loss  %.6f\n", loss / NR }' scored |
        cmp - <(plaerr --report w rows | tail -n 1)
    platrain -e 1 rows >plain
    refuses 'plafit makes one' plapredict --probability plain rows
    platrain -e 1 -i w rows | refuses 'not log-odds' plapredict --probability - rows
}

@test "several classes get the softmax of their scores, after any id" {
    random_rows 3 200 3 3 | awk '{ print "r" NR, $0 }' | plaaug --id 1 >rows
    plafit rows >w
    plapredict --probability w rows >got
    head -n 1 got | tr '\t' , | grep -Eq '^r1,[012](,[0-9.e-]+){3}$'
    plapredict --scores w rows |
        awk '{ sum = exp($3) + exp($4) + exp($5); printf "%s %.17g %.17g %.17g\n", $2, exp($3) / sum, exp($4) / sum, exp($5) / sum }' |
        same_numbers - <(cut -f 2- got) 1e-12
    refuses 'two classes, and there are 3' plaerr --roc w rows
    refuses 'two classes, and there are 3' plafit --folds 3 --held-out roc rows
}

@test "--roc counts the rows at or above each distinct score" {
    random_rows 4 300 3 2 ties | plaaug >rows
    echo 0.5 1 -2 1 >w
    plaerr --roc w rows >got
    head -n 1 got | is 'threshold\tflagged\tprecision\trecall\tfalse_positive_rate'
    plapredict --scores w rows | paste -d ' ' - rows | awk '{ print $2, $NF }' >scored
    cut -d ' ' -f 1 scored | sort -gru | awk 'NR == FNR { score[NR] = $1; y[NR] = $2; size[$2]++; n = NR; next }
        { right = wrong = 0; for (i = 1; i <= n; i++) if (score[i] >= $1) { right += y[i] > 0; wrong += y[i] < 0 }
          printf "%s %d %.17g %.17g %.17g\n", $1, right + wrong, right / (right + wrong), right / size[1], wrong / size[-1] }' scored - |
        same_numbers - <(tail -n +2 got)
    plafit rows | plaerr --roc - rows | sed -n 2p | holds '($6 - 1 / (1 + exp(-$1))) ^ 2 < 1e-24'
    grep ' 1$' rows | refuses 'both classes' plaerr --roc w
}

@test "--held-out scores each row by the model that did not see it" {
    random_rows 2 14 2 2 reals 0.3 | awk '{ print "r" NR, $0 }' | plaaug --id 1 >rows
    for i in $(seq 14); do
        sed "${i}d" rows | platrain -e 5 >w
        sed -n "${i}p" rows | plapredict --scores w
    done >wanted
    platrain -e 5 --folds 14 --held-out predictions rows | cmp - <(cut -d ' ' -f 1 wanted)
    # The scores as a feature, under a model that passes it on, give the same report.
    paste -d ' ' wanted rows | awk '{ print 1, $3, $7 }' >scores
    echo 0 1 >identity
    for kind in report roc; do
        platrain -e 5 --folds 14 --held-out $kind rows | cmp - <(plaerr --$kind identity scores)
    done
    plafit --folds 3 --held-out predictions rows | paste - rows | awk '{ wrong += $2 != $7; if (($3 > 0.5) != ($2 > 0)) exit }
        END { printf "%.17g\n", wrong / 14 }' | same_numbers - <(plafit --folds 3 rows)
    exits 2 'needs --folds' plafit --held-out report rows
}

@test "--effect is each weight times its column's standard deviation, largest first" {
    random_rows 5 300 3 2 holes | awk '{ $2 *= 100 } 1' >rows
    echo 7 3 -0.5 1 >w
    awk '{ for (j = 1; j < NF; j++) { sum[j] += $j; squares[j] += $j * $j } }
        END { split("3 -0.5 1", w); split("2 1 3", order)
              for (k = 1; k <= 3; k++) { j = order[k]; printf "%d %s %.17g\n", j, w[j], w[j] * sqrt(squares[j] / NR - (sum[j] / NR) ^ 2) } }' rows >wanted
    plaaug rows | plaweights --effect - w | sed 's/^x//' | same_numbers wanted - 1e-12
    as_sparse rows | plaaug | plaweights --effect - w | sed 's/^x//' | same_numbers wanted - 1e-12
    and_rows | refuses 'the model has 4 weights' plaweights --effect - w
}

@test "probabilities do not depend on the size of equal weights, or on the form of the rows" {
    plagen -n 200 --noise 0.1 | plaaug >rows
    plafit rows >w
    sed 's/$/ # @weight=1e-200/' rows | plafit >tiny
    same_numbers w tiny 1e-6
    sed 's/$/ # @weight=1e20/' rows | plafit >large
    sed 's/$/ # @weight=1e160/' rows | plafit >huge
    same_numbers large huge 1e-6
    table '0 a / 0 a / 3 b / 0 a / 1 a' | plaaug >dense
    table 'a 1:0 / a / b 1:3 / a / a 1:1' | plaaug >sparse
    for form in dense sparse; do
        plafit $form | plapredict --probability - $form | cut -f 2 >$form.chances
    done
    same_numbers dense.chances sparse.chances 1e-5
}
