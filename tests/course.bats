#!/usr/bin/env bats
# shellcheck disable=SC2016
# Kernels, other fits, targets and the pictures of a course.
load common

@test "kernel values are those that awk computes, dense or sparse" {
    random_rows 1 9 3 2 holes >basis
    random_rows 2 5 3 2 holes >rows
    as_sparse basis >sparse-basis
    for kernel in linear 'poly -d 3' 'rbf --gamma 0.5'; do
        awk -v kernel="${kernel%% *}" 'NR == FNR { n++; for (j = 1; j < NF; j++) z[n, j] = $j; next }
            { for (b = 1; b <= n; b++) {
                  dot = far = 0
                  for (j = 1; j < NF; j++) { dot += $j * z[b, j]; far += ($j - z[b, j])^2 }
                  printf "%.17g ", (kernel == "linear" ? dot : kernel == "poly" ? (1 + dot)^3 : exp(-0.5 * far)) }
              print $NF }' basis rows >wanted
        # shellcheck disable=SC2086
        plaphi --kernel $kernel --basis basis rows | same_numbers wanted - 1e-14
        # shellcheck disable=SC2086
        as_sparse rows | plaphi --kernel $kernel --basis sparse-basis | same_numbers wanted - 1e-14
    done
}

@test "the dual form with a linear kernel makes the updates of the primal one" {
    for classes in 2 3; do
        random_rows 3 25 3 "$classes" ties >rows
        plaaug rows | platrain -m -e 6 -t primal >w
        plaphi --kernel linear --basis rows rows | plaaug | platrain --dual -m -e 6 -t dual >w
        cmp <(grep -o '# epoch.*' primal) <(grep -o '# epoch.*' dual)
    done
}

@test "named sparse rows carry their basis in their history" {
    table '# columns: p q r / a 1:1 2:1 / b 3:1' >one
    table '# columns: p q r / a 1:1 / b 2:1 3:1' >other
    plaphi --kernel linear --basis one one | plaaug | platrain >w
    plaphi --kernel linear --basis other one | plaaug >rows
    refuses 'went through plaphi' plaerr w rows
    plaphi --rbf 3 one | plaaug | platrain -e 1 | grep -q '^# filters: plaphi --rbf'
}

@test "one pass refuses rows that all have the weight 0, as several do" {
    table '1 1 0 a / 1 2 0 b' >rows
    for epochs in 1 2; do refuses 'nothing to learn' platrain -e $epochs --weight 3 rows; done
}

@test "a table that is not square, and a basis that does not fit, are refused" {
    and_rows >rows
    plaaug rows | refuses 'square table' platrain --dual
    table '1 2 3 a' | refuses 'basis has 2 features' plaphi --kernel rbf --basis rows
    plagen -n 16385 >large
    refuses 'limit of 16384' plaphi --kernel rbf --basis large rows
}

@test "least squares leaves errors at right angles to every column, even dependent ones" {
    random_rows 4 50 3 2 ties | awk '{ print $1 + $2, $1, $0 }' | plaaug >rows
    platrain -i least-squares -n 0 rows >w
    plapredict --scores w rows | paste -d ' ' - rows |
        awk '{ for (j = 3; j < NF; j++) sum[j] += ($2 - $NF) * $j } END { for (j in sum) all += sum[j]^2; print all }' |
        holds '$1 < 1e-18'
}

@test "a free bias gives the widest plane that any direction does, wherever the rows lie" {
    for seed in 1 2 3 4 5; do
        plagen -n 15 --margin 0.05 -s "$seed" | awk -v far="$((seed * seed * 40))" '{ printf "%.6f %s %s\n", $1 + far, $2, $3 }' >rows
        plaaug rows | plamargin --free-bias --stats stats --support support >w
        holds '($2^2 + $3^2 - 1)^2 < 1e-20' <w
        best=$(awk '{ x[NR] = $1; z[NR] = $2; y[NR] = $3 }
            END { for (a = 0; a < 6.2832; a += 0.0002) {
                      low = 1e9; high = -1e9; c = cos(a); s = sin(a)
                      for (i = 1; i <= NR; i++) { p = c * x[i] + s * z[i]
                          if (y[i] > 0 && p < low) low = p; if (y[i] < 0 && p > high) high = p }
                      if (low - high > best) best = low - high }
                  print best / 2 }' rows)
        field margin stats | holds "\$1 > $best - 1e-6 && \$1 < $best + 2e-4"
        plaaug rows | plapredict --scores w | paste -d ' ' - rows |
            awk -v margin="$(field margin stats)" '$2 * $NF < margin + 1e-7 { print 1, $3, $4, $5 }' | cmp - <(weights support)
    done
    and_rows | refuses 'needs a bias' plamargin --free-bias
}

@test "wide sparse rows get the plane that their dense form does, or their witnesses" {
    awk 'BEGIN { srand(2); for (i = 0; i < 520; i++) { printf "%d", i % 2 * 2 - 1
        for (j = 1 + int(rand() * 100); j < 900; j += 1 + int(rand() * 200)) printf " %d:%d", j, 1 + rand() * 3; print " 900:1" } }' >rows
    plaaug rows | plamargin | as_dense 901 >sparse
    plaaug rows | cut -d ' ' -f 2- | as_dense 901 | paste -d ' ' - <(cut -d ' ' -f 1 rows) | plamargin | same_numbers sparse - 1e-7
    sed -n '1s/^-//p' rows | plaaug rows - | exits 3 'separates the 2 rows' plamargin
}

@test "chord targets give the figures of Caltech's homework" {
    need_plain_build
    for seed in $(seq 150); do
        plagen -n 10 --shape chord -s "$seed" --target f | plaaug | platrain --order random -s "$seed" -L -1,1 >g
        plagen -n 300 --from f | plaaug | plaerr g
    done | mean | holds '$1 > 0.085 && $1 < 0.13'
}

@test "semicircles lie where the book puts them" {
    plagen -n 500 --shape semicircles --gap -2 | awk '{ x = $3 < 0 ? $1 : $1 - 12.5; z = $3 < 0 ? $2 : 2 - $2
        r = sqrt(x * x + z * z); bad += r < 9.99999 || r > 15.00001 || z < -1e-6 } END { print bad, NR }' | is '0 500'
}

@test "--only keeps the rows of those classes, and names one that no row has" {
    table '1 a / 2 b / 3 "c d" / 4 a' | plaaug --only 'a,c d' | is '1 1 a / 1 3 "c d" / 1 4 a'
    table '+1 1:2 / 2.0 1:3 / 3 1:4' | plaaug --only 1,2 | is '+1 0:1 1:2 / 2.0 0:1 1:3'
    table '1 a / 2 b' | refuses 'no row has the label "B"' plaaug --only a,B
}

@test "the trace of the pocket's best never gets worse, and ends on the answer" {
    plagen -n 80 --noise 0.1 | plaaug >rows
    plapocket -n 60 --trace trace --trace-best best rows >w
    plaerr trace rows | awk 'NR == 1 || $1 < least { least = $1 } { print least }' | cmp - <(plaerr best rows)
    tail -n 1 best | same_numbers w -
}

@test "each -w draws the line that it would alone, and only the last may be a trace" {
    and_rows >rows
    echo -1.5 1 1 >f
    echo -4 3 2 >g
    ends() { grep "class=\"$1\"" | grep -o 'x1=.*y2="[^"]*"'; }
    plaplot -w f -w g rows >both
    ends other-boundary <both | cmp - <(plaplot -w f rows | ends boundary)
    ends boundary <both | cmp - <(plaplot -w g rows | ends boundary)
    grep -Ec '>[fg]</text>' both | is 2
    cat f g >two
    refuses 'only that of the last' plaplot -w two -w g rows
}

@test "captions tell of refused updates, rows that are still wrong, and separate runs" {
    table '1 9 -1 / 1 10 1' >rows
    table '0 0 # epoch 0 row 0 / -1 -9 # epoch 1 row 1 / -1 -9 # epoch 1 row 2 / -0.5 -4 # epoch 2 row 2' >run
    plaplot -w run --step 2 rows >picture
    grep -q 'update on row 2 not kept' picture
    plaplot -w run --step 3 rows >picture
    grep -q 'row 2 corrected. It is still wrong' picture
    grep 'class="wrong"' picture | holds 'NF == 6'
    cat run run | plaplot -w - --step 5 rows | grep -q 'Run 2 of 2. Step 1 of 3'
}

@test "a trace drawn over other rows marks none of them" {
    plagen -n 10 --target f | plaaug | platrain -t trace >w
    plagen -n 30 --from f | plaplot -w trace >picture
    grep -q 'in training' picture
    if grep -E 'corrected|still wrong' picture; then fail 'a row is marked'; fi
    table '-5 1 1' >far
    refuses 'misses the cube' plagen --from far
}

@test "arrows stay within the frame" {
    for seed in 1 2 3 4 5 6; do
        plagen -n 12 -s "$seed" | awk '{ print $1 + 1.5, $2 + 1.5, $3 }' | plaaug >rows
        platrain -n 60 -t trace rows >w
        plaplot -w trace rows
        plaplot -w trace --vectors rows
    done | sed -n 's/.*matrix(\(.*\))" d="M0 0H\([-0-9.]*\)v.*/\1 \2/p' |
        awk '$5 < 690 { n++; x = $5 + $1 * ($7 + 10); y = $6 + $2 * ($7 + 10); out += x < 84 || x > 684 || y < 64 || y > 514 }
            END { print out, (n > 100) }' | is '0 1'
}

# Reads the points of the curves of one class back as values, by the first two ticks of each axis.
values_of() {
    awk -F '[<>"]' -v class="$1" '
        /class="x-tick"/ { xp[++nx] = $3; xv[nx] = $(NF - 2) }
        /class="y-tick"/ { yp[++ny] = $5; yv[ny] = $(NF - 2) }
        $3 == class { points = points $5 }
        END { n = split(points, p, /[ ,]/)
              for (k = 1; k < n; k += 2)
                  print xv[1] + (p[k] - xp[1]) * (xv[2] - xv[1]) / (xp[2] - xp[1]), yv[1] + (p[k + 1] - yp[1]) * (yv[2] - yv[1]) / (yp[2] - yp[1]) }'
}

@test "--by draws curves of unequal length against a column, and their mean" {
    table 'run t v / a 10 1 / b 10 3 / a 30 2 / a 20 6 / b 20 4' | plaplot --curve --against t --by run >picture
    values_of mean <picture | same_numbers <(table '10 2 / 20 5 / 30 2') - 0.01
    grep -c 'class="curve"' picture | is 2
}

@test "a logarithmic axis spaces powers evenly, and says what it leaves out" {
    table '0 / 1 / 10 / 100 / 1000' | plaplot --curve --log y --ylabel 'a<b' >picture
    grep 'class="curve"' picture | grep -o '[0-9.]*,[0-9.]*' | cut -d , -f 2 | xargs | holds 'NF == 5 && $1 == 514 && ($2 - $3 - $4 + $5)^2 < 0.1'
    grep -q 'Off the scale: 1 of the 5' picture
    grep -q '>a&lt;b<' picture
}

@test "a histogram gives the mean of each group" {
    table 'n v / a 1 / b 10 / a 3 / b 30' | plaplot --histogram --by n | grep -o '[ab]: .* mean [0-9]*' |
        is 'a: 2 values from 1 to 3; mean 2 / b: 2 values from 10 to 30; mean 20'
}

@test "--bins makes equal bars, and a smooth curve is drawn over a noisy one" {
    seq 0 11 | plaplot --histogram --bins 3 | grep -o '<title>[0-9]*' | xargs | is '<title>4 <title>4 <title>4'
    awk 'BEGIN { for (i = 0; i < 5000; i++) print 0.5, i % 2 }' | plaplot --curve | grep -B 1 'class="curve"' |
        grep -o 'stroke="#[0-9a-f]*' | is 'stroke="#d55e00 / stroke="#0072b2'
}

# visits_by_awk RESTARTS: the table of --visits, from zeros, for rows that have a bias.
visits_by_awk() {
    awk -v restarts="$1" '{ line[NR] = $0 }
        END { for (epoch = wrong = 1; wrong; epoch++) for (i = 1 + (wrong = 0); i <= NR && !(restarts && wrong); i++) {
            n = split(line[i], x); score = 0; after = ""
            for (j = 1; j < n; j++) score += w[j] * x[j]
            wrong += update = x[n] * score <= 0
            for (j = 1; j < n; j++) after = after " " (w[j] += update * x[n] * x[j])
            print epoch, i, line[i], score, update after } }'
}

@test "--visits gives AND and Li Hang's example 2.1 step for step" {
    and_rows | plaaug >and
    platrain --visits visits and | is '-4 3 2'
    head -n 1 visits | is 'epoch\trow\tx0\tx1\tx2\ty\tscore\tupdate\tw0\tw1\tw2'
    tail -n +2 visits | same_numbers <(visits_by_awk 0 <and) -
    and_rows | as_sparse | plaaug | platrain --visits - | sed '$d' | cmp - visits
    table '3 3 1 / 4 3 1 / 1 1 -1' | plaaug >book
    platrain --order restart --visits visits book | is '-3 1 1'
    tail -n +2 visits | same_numbers <(visits_by_awk 1 <book) -
    awk '$8 == 1 { print $2 }' visits | xargs | is '1 3 3 3 1 3 3'
    table 'p,y / 1,a / 2,b / 3,c' | plaaug | platrain -m -n 1 --visits - | sed -n 1,2p | tr '\t' ' ' | is \
        'epoch row bias p y score_a score_b score_c rival update w_bias_a w_p_a w_bias_b w_p_b w_bias_c w_p_c / 1 1 1 1 a 0 0 0 b 1 1 1 -1 -1 0 0'
    exits 2 contradict platrain --visits visits --folds 2 and
}

@test "typed weights start a run as a model does, and their count is checked" {
    and_rows | plaaug >and
    platrain -i 0,0.1,-0.2 and | cmp - <(platrain -i <(echo 0 0.1 -0.2) and)
    and_rows | as_sparse | plaaug | platrain -i -1,2,0.5 -n 0 | is '0:-1 1:2 2:0.5'
    refuses 'has 2 weights, but these rows need 3' platrain -i 1,2 and
    table '1 a / 2 b / 3 c' | plaaug | platrain -m -n 0 -i 1,2,3,4,5,6 | weights | is '1 2 / 3 4 / 5 6'
}

@test "a trace counts a row on the line as its run did" {
    and_rows | plaaug >and
    for zero in mistake negative positive; do
        platrain --zero $zero -t trace and >w
        plaplot -w trace and | grep -o '. of 4 rows wrong' | grep -n '^0' | cut -d : -f 1 | is "$(weights trace | grep -c .)"
    done
}

@test "--margin reaches the nearest rows, and marks those that plamargin rests on" {
    plagen -n 40 --margin 0.1 | plaaug >rows
    plamargin --support support rows >w
    plaplot --margin -w w rows >svg
    grep -c 'class="nearest"' svg | is $(($(weights support | wc -l) + 1))
    grep -c 'class="margin"' svg | is 1
    plaplot --text --margin -w w rows | grep -v nearest | tr -dc '^' | wc -c | holds "\$1 == $(weights support | wc -l)"
    table '# labels: a b c / 1 1 / 2 2 / 3 3' >three
    table '1 a' | refuses 'two classes' plaplot --margin -w three
}

@test "--xrange and --yrange give pictures the same axes" {
    ticks() { grep 'class="[xy]-tick"'; }
    plagen -n 50 >one
    plagen -n 50 -s 2 | awk '{ $1 *= 9 } 1' >other
    plaplot --xrange -2,2 --yrange -1,1 other >svg
    plaplot --xrange -2,2 --yrange -1,1 one | ticks | cmp - <(ticks <svg)
    grep -q "Off the scale: $(awk '$1 * $1 > 4' other | grep -c .) of the 50 rows" svg
    for kind in --curve --histogram; do
        plaplot $kind -l 1 --xrange 0,10 --yrange 0,20 one | ticks |
            cmp - <(plaplot $kind -l 1 --xrange 0,10 --yrange 0,20 other | ticks)
    done
    exits 2 'two rising numbers' plaplot --xrange 2,1 one
    exits 2 'above 0' plaplot --curve --log y --yrange 0,1 one
}

@test "bars of evenly spread whole numbers are level, and ten classes differ in colour and name" {
    for bins in '' '--bins 7'; do
        # shellcheck disable=SC2086
        seq 0 3 299 | plaplot --histogram $bins | grep -o '<title>[0-9]*' | sed '$d' | sort -u | wc -l | holds '$1 == 1'
    done
    seq 0 9 | awk '{ print $1, $1 % 3, "a_very_long_name_that_goes_on_and_on_and_on_and_ends_only_with_" $1 }' | plaplot >svg
    grep -o 'class="rows" fill="[^"]*"' svg | sort -u | wc -l | holds '$1 == 10'
    grep -o 'with_[0-9]<' svg | sort -u | wc -l | holds '$1 == 10'
}

@test "--text draws a curve through its points, and a short noisy one is pale" {
    seq 0 99 | plaplot --curve --text | sed '/+---/,$d' | awk -F '[|+]' 'index($2, "o") { print index($2, "o") }' >columns
    wc -l <columns | holds '$1 >= 18'
    sort -nr columns | cmp - columns
    seq 12 | awk '{ print $1, $1 % 2 }' >rows
    plaplot --curve --text rows | tail -n 1 | is 'o column 1   x column 2'
    plaplot --curve rows | grep -B 1 'class="curve"' | grep -o 'stroke-opacity="[^"]*"' | xargs |
        is 'stroke-opacity=0.55 stroke-opacity=1.00'
}

@test "--refine with --folds refines on the other rows alone" {
    random_rows 3 12 2 2 reals 0.3 | plaaug >rows
    for i in $(seq 12); do
        sed "${i}d" rows | plapocket --order cyclic -n 20 --refine >w
        sed -n "${i}p" rows | plapredict w
    done | cmp - <(plapocket --order cyclic -n 20 --refine --folds 12 --held-out predictions rows)
}
