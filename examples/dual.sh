#!/bin/sh
# The dual form, on example 2.2 of Li Hang's Statistical Learning Methods. The weight of row i is
# alpha * y, where alpha counts the updates on that row. Writes dual.svg, which moves.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

printf '3 3 1\n4 3 1\n1 1 -1\n' >"$work/rows"
export BASIS="$work/rows"
# shellcheck disable=SC2016
kernel='plaphi --kernel linear --basis "$BASIS"'

echo 'The Gram matrix, with the labels:'
sh -c "$kernel" <"$work/rows" | tee "$work/gram"
echo 'The bias, and alpha * y for each row:'
plaaug "$work/gram" | platrain --dual --order restart --trace "$work/trace"
plaplot -w "$work/trace" --through "$kernel | plaaug" --title 'The dual form' "$work/rows" >dual.svg
