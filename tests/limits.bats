#!/usr/bin/env bats
# shellcheck disable=SC2016
# Stated limits, and the memory that work takes.
load common

capped() {
    bash -c "ulimit -v 1000000; $1"
}

ten_million() {
    plagen -n 10000000 --noise 0.1
}

@test "an endless line is refused under a 1 GB cap" {
    need_memory_cap
    for tool in plaaug platrain plamix; do
        refuses 'stdin:1: .*256 MiB' capped "yes 1 | tr '\n' ' ' | $tool"
    done
    refuses 'NUL byte' capped 'plaaug /dev/zero'
}

@test "an index over 2^26 and a class over 4,096 are refused" {
    refuses 'limit of 67108864' plaaug < <(table '1 67108865:1')
    refuses 'limit of 67108864' plamix < <(table '67108865:1')
    refuses 'stdin:4097: .*4096 classes' platrain -m < <(seq 5000 | sed 's/^/1 /')
    seq 4096 | sed 's/^/1 /' | platrain -m -e 1 | weights | wc -l | holds '$1 == 4096'
}

@test "plaphi refuses too large an expansion before it starts" {
    seq 1000 | paste -s - >rows
    refuses 'limit of 7000000' plaphi -d 4 rows
    refuses 'limit of 7000000' plaphi -d 18446744073709551615 rows
    refuses 'index limit' plaphi < <(table '1 20000:1')
}

@test "sparse work takes memory by its non-zeros" {
    need_plain_build
    table '1 5:1 67108864:1 / -1 5:1 30000000:1' | plaaug >rows
    for learner in 'platrain -a' 'platrain -L -1,1,2' 'plapocket --refine' plamargin; do
        # shellcheck disable=SC2086
        small $learner rows >w
        small plaerr w rows | is 0
    done
}

@test "so does work on many classes, and on many models" {
    need_plain_build
    seq 4000 | awk '{ print $1 % 500, 3 * $1 ":1", 3 * $1 + 1 ":1", 3 * $1 + 2 ":1" }' | plaaug >rows
    for learner in 'platrain -m -e 2 -a' 'plapocket -m -n 9' 'plafit -e 2'; do
        # shellcheck disable=SC2086
        small $learner rows >w
        small plamix w w >mean
        small plaerr mean rows | cmp - <(plaerr w rows)
    done
    seq 3000 | awk '{ print "0:-1", 3 * $1 ":2" }' >models
    table '1 3:1 / -1 6:1' | plaaug | small plaerr -c models | sort | uniq -c | xargs | is '1 0 2998 1 1 2'
}

@test "the streaming tools stay under 16 MB on ten million rows" {
    need_plain_build
    export PLA_THREADS=2
    small plagen -n 10000000 --noise 0.1 >rows
    small plascale --save scaling rows | wc -l | holds '$1 == 10000000'
    ten_million | small plaphi | wc -l | holds '$1 == 10000000'
    ten_million | small plaaug | wc -l | holds '$1 == 10000000'
    plaaug rows | small platrain -e 1 -a >w
    plaaug rows | small plapredict w | wc -l | holds '$1 == 10000000'
    plaaug rows | small plaerr w | holds '$1 > 0.099 && $1 < 0.15'
    rm rows
}

@test "training holds at most 1.6 times the rows as doubles, plus 32 MB" {
    need_plain_build
    for shape in '3000000 2' '400000 30'; do
        read -r count width <<<"$shape"
        for learner in 'platrain -e 15 --order reshuffle' 'plapocket -n 40'; do
            # shellcheck disable=SC2086
            plagen -n "$count" -d "$width" --noise 0.01 | plaaug | peak kilobytes $learner >w
            holds "\$1 * 1024 < 1.6 * 8 * $count * ($width + 1) + 32e6" <kilobytes
        done
    done
}
