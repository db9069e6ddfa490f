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
# These two refuse any update that adds an error, so they can stick where they start. From ones the
# line faces the wrong way, and every small step towards the right one first makes it worse. So it
# stays at 0.53, no better than a coin. The pocket escapes because it takes the bad steps too.
try no-worse-zeros plapocket --accept no-worse --rate 0.01 --init zeros
try no-worse-ones plapocket --accept no-worse --rate 0.01 --init ones
