#!/usr/bin/env bats
# shellcheck disable=SC2016
# Numbers are read correctly rounded, and written in the fewest digits.
load common

@test "the parser and each vector converter equal strtod on hard cases and a million more" {
    numbers parse 1000000 | holds '$1 >= 1000000 && $3 == 0'
}

@test "the printer round-trips in the fewest digits on hard cases and a million more" {
    numbers print 1000000 | holds '$1 >= 1000000 && $3 == 0'
}

@test "numbers are laid out with an exponent only below 0.0001 and from 1e16" {
    table '0.00010 0.00001 1.50 100 123456789012 1e15 1e16 -2.5e-300' | plaphi -u -d 1 |
        is '0.0001 1e-05 1.5 100 123456789012 1000000000000000 1e+16 -2.5e-300'
}

@test "plaaug copies numbers as they were spelled" {
    table '1.50 +2 1E3 .5 007 1' | plaaug | is '1 1.50 +2 1E3 .5 007 1'
    table '1 03:1 04:2 / 1 03:1  04:2' | plaaug | is '1 0:1 03:1 04:2 / 1 0:1 03:1 04:2'
}

@test "plain numbers are told from all other text as a regular expression tells them" {
    plain | holds "\$1 > 0.2 && \$1 < 0.8"
}

@test "plaaug gives the same for lines that it copies unsplit as for those that it splits" {
    for last in 1.5,2,ham 1e999,2,ham 1.2.3,2,1 1,2,NaN 1,ham 1,2,3,ham ,2,ham 1,2,ham,1 0,1,y '#1,2,ham'; do
        (echo 0,1,y && seq -f '%g.5,-2,ham' 9000 && echo "$last" && seq -f '%g,3e-01,1' 3000) >rows
        plaaug --header yes rows >unsplit 2>&1 || true
        sed 's/,/, /' rows | plaaug --header yes >parted 2>&1 || true
        diff <(grep -v plaaug: unsplit) <(grep -v plaaug: parted)
        (($(wc -l <unsplit) > 9000))
    done
}
