#!/bin/sh
# The dual form: the weights are the sum of alpha * y * x over the rows, where alpha counts the
# updates on a row. This reads alpha off a trace, for example 2.1 of Li Hang's Statistical
# Learning Methods.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

printf '3 3 1\n4 3 1\n1 1 -1\n' | plaaug >"$work/rows"
platrain --order restart --trace "$work/trace" "$work/rows" >/dev/null

awk 'NR == FNR { alpha[$NF]++; next }
     { print "row", FNR, "alpha", alpha[FNR] + 0
       for (j = 1; j < NF; j++) w[j] += alpha[FNR] * $NF * $j }
     END { print "weights", w[1], w[2], w[3] }' "$work/trace" "$work/rows"
