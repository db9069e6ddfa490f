#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2086
# Each tool is held to its own claim, on rows that are large enough to take the fast paths.
load common

# wide_rows SEED ROWS WIDTH [CLASH]: sparse rows, of which the last is y * x of CLASH others, negated.
wide_rows() {
    awk -v state="$(($1 * 7919 + 1))" -v rows="$2" -v width="$3" -v clash="${4:-0}" '
        function pick(n) { return (state = state * 48271 % 2147483647) % n }
        BEGIN { for (i = 0; i < rows; i++) { y = 2 * pick(2) - 1; line = y
                    for (j = 1 + pick(width / 3); j <= width; j += 1 + pick(width / 2)) {
                        x = 1 + pick(3); line = line " " j ":" x; if (i < clash) sum[j] += y * x }
                    print line }
                if (!clash) exit
                printf "-1"; for (j = 1; j <= width; j++) if (sum[j]) printf " %d:%d", j, sum[j]; print "" }'
}

@test "a plane that is called separating separates, and witnesses do not separate" {
    for seed in 1 2 3 4 5 6; do
        wide_rows $seed 520 900 $((seed % 3 * 60)) >rows
        status=0
        plamargin rows >w 2>said || status=$?
        ((seed % 3 == 0)) || ((status == 3)) || fail "seed $seed: $(cat said)"
        if ((status == 0)); then
            plaerr -c w rows | is 0
        else
            ((status == 3))
            weights w | sort | comm -23 - <(sort rows) | is ''
            plapocket -L -1,1 -n 3000 w | plaerr -c - w | holds '$1 > 0'
        fi
    done
    { seq -f '1 %g:1' 500; echo "-1 $(seq -f %g:1 500 | xargs)"; } >rows
    exits 3 'not separable' plamargin rows
}

# each_form ROWS COMMAND...: runs the command on the rows, with a bias, dense and then sparse.
each_form() {
    plaaug "$1" >dense
    as_sparse "$1" | plaaug >sparse
    "${@:2}" dense && "${@:2}" sparse
}

converges_cleanly() {
    for zero in mistake negative positive; do
        platrain -m --zero $zero -e 3000 -v "$1" >w 2>said
        grep -q ': converged.*; 0 of' said
        plaerr -c w "$1" | is 0
        plapredict w "$1" | cmp - <(plamix w w | plapredict - "$1")
        platrain -i w -n 0 "$1" | cmp - w
    done
}

@test "a converged model has no errors, under each rule for a score of zero" {
    table '0 0 -1 / 0 1 1 / 1 0 1 / 1 1 1' >rows
    each_form rows converges_cleanly
    plaaug rows | platrain --zero positive | is '# format: 2 / # zero: positive / -1 1 1'
    for classes in 2 3; do
        awk -v k=$classes 'BEGIN { for (i = 0; i < 2500; i++) { line = ""
            for (j = 0; j < 16; j++) line = line int(i * (j + 3) / (j + 7)) % 2 * (j >= k) + (j == i % k) " "
            print line i % k } }' >rows
        each_form rows converges_cleanly
    done
}

states_its_errors() {
    for learner in 'platrain -e 2' 'platrain -e 2 --zero positive' 'plapocket -n 300 --zero positive' 'plapocket -n 300' plafit; do
        $learner -m --stats stats -v "$1" >w 2>said
        errors=$(plaerr -c w "$1")
        field errors stats | is "$errors"
        grep -q "; $errors of " said
    done
}

@test "the errors that -v and --stats give are plaerr's" {
    for classes in 2 4; do
        random_rows 3 2600 14 $classes ties >rows
        each_form rows states_its_errors
    done
    awk '{ print NR % 3, $0 }' rows | plaaug --weight 1 >weighted
    states_its_errors weighted
}

keeps_the_best() {
    plapocket -m -n 200 --zero positive -t trace "$1" >w
    plaerr -c w "$1" | is "$(plaerr -c trace "$1" | sort -n | sed -n 1p)"
}

@test "the pocket is the best of its trace under the model's own rule for zero" {
    for classes in 2 3; do
        random_rows 5 2600 4 $classes ties >rows
        each_form rows keeps_the_best
    done
    wide_rows 1 2600 3000 | plaaug >wide
    keeps_the_best wide
}

@test "rows of weight 0 can be removed" {
    random_rows 4 1500 5 2 reals 0 | awk '{ print 1 + NR % 3, $0 } NR % 40 == 0 { print 0, 9000, $1, $2, $3, $4, -$NF }' >all
    grep -v '^0 ' all >some
    for learner in 'platrain -e 3' 'platrain -e 2 --balance --order shuffle' 'plapocket -n 99 --balance' \
        'platrain -n 0 -i least-squares' plafit 'plafit --balance --folds 3' plamargin; do
        plaaug --weight 1 all | $learner | cmp - <(plaaug --weight 1 some | $learner) || fail "$learner"
    done
    for filter in plascale 'plaencode --bins 4'; do
        rm -f one other
        $filter --save one --weight 1 all >rows
        $filter --save other --weight 1 some >rows
        cmp one other
    done
}

@test "whole weights give the means, spreads and class sizes of repeated rows" {
    random_rows 6 200 3 | awk '{ print ($NF > 0 ? 1 + NR % 4 : 1), $0 }' >weighted
    awk '{ for (k = 0; k < $1; k++) print $2, $3, $4, $5 }' weighted >repeated
    plascale --save one --weight 1 weighted >rows
    plascale --save other repeated >rows
    same_numbers one other 1e-12
    plaencode --save e --weight 1 weighted >rows
    awk '$1 == "number" { print $3 }' e | xargs | same_numbers <(sed -n 2p other) - 1e-12
    # The first step of --balance is y * weight * rows / (2 * size of the class), in the bias.
    plaaug --weight 1 weighted | platrain --balance -n 1 | cut -d ' ' -f 1 >got
    awk 'NR == 1 { y = $NF; own = $1 } { all += $1; size += $1 * ($NF == y) }
        END { printf "%.17g\n", y * own * all / 2 / size }' weighted | same_numbers - got 1e-12
}

@test "spread at the level of rounding is none, but tiny values still scale" {
    table '0.3 1 u / 0.3 2 u / 0.30000000000000004 8 v / 0.3 9 v' >rows
    plaaug rows | plafit | weights | holds '$2 * $2 < 1e-20'
    plascale --save s rows | cut -d ' ' -f 1 | xargs | holds '$1 > 0.99 && $3 < 1.01'
    table 'k,a,y / 0.1,1,u / 0.1,2,u / ,5,v / 0.1,6,v' | plaencode --save e | weights | cut -d ' ' -f 1 | sort -u | is 0.1
    table '1e-20 u / 3e-20 v' | plascale --save s | xargs | holds '$1 < -0.999 && $3 > 0.999'
}

@test "rows never meet a model of another basis or numbering" {
    xor_rows >rows
    plaphi --kernel poly --basis rows rows | plaaug | platrain --dual >w
    head -n 3 rows >short
    sort -r rows >turned
    for basis in short turned; do
        refuses 'went through plaphi --kernel' sh -c "plaphi --kernel poly --basis $basis rows | plaaug | plapredict w"
        refuses 'square table' sh -c "plaphi --kernel poly --basis $basis rows | plaaug | platrain --dual -e 5"
    done
    table 't,y / win cash,a / see you,b' | plaencode --save e --text t | refuses 'leave out --zero-based' plaaug --zero-based
    exits 2 'old rows and the new together' plafit -i w rows
}

@test "a file is replaced through a dangling link, beside a leftover draft, and only on success" {
    plagen -n 100000 >rows
    mkdir folder
    ln -s real folder/link
    sh -c 'touch folder/real.$$.part; exec plascale --save folder/link rows' >scaled
    [[ -L folder/link ]]
    (umask 027 && plascale --save new rows >scaled)
    find new -perm 640 | is new
    cmp new folder/real
    (plagen -n 100000 -s 2 | plascale --save new || true) | head -n 1 >one
    cmp new folder/real
    find . -name '*.part-*' | is ''
}

@test "the CPU quota is the least of the process's own cgroup and those above it" {
    mkdir -p root/a/b root/cpu/c
    echo max 100000 >root/cpu.max
    echo 250000 100000 >root/a/cpu.max
    echo 900000 100000 >root/a/b/cpu.max
    echo 150000 >root/cpu/c/cpu.cfs_quota_us
    echo 100000 >root/cpu/c/cpu.cfs_period_us
    for case in '0::/a/b|3' '0::/|0' '5:cpuset:/a / 4:cpu,cpuacct:/c/gone|2'; do
        table "${case%|*}" >groups
        quota groups root | is "${case#*|}"
    done
}
