#!/bin/sh
# On noisy rows PLA's last line is a matter of luck, and the pocket's is not.
# Prints the error of four learners, and writes a picture of each one's line.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
plagen -n 200 --noise 0.1 | plaaug >"$work/rows"

try() {
    name=$1
    shift
    "$@" -n 1000 --order random "$work/rows" >"$work/w"
    error=$(plaerr "$work/w" "$work/rows")
    echo "$name $error"
    plaplot -w "$work/w" --title "$*" "$work/rows" >"$name.svg"
}

try last platrain
try pocket plapocket
try no-worse-zeros plapocket --accept no-worse --rate 0.01 --init zeros
try no-worse-ones plapocket --accept no-worse --rate 0.01 --init ones
