#!/bin/sh
# No line parts XOR, and a curve does. PLA gives up, plamargin shows why, and plaphi mends it.
# Writes xor-curve.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
printf '0 0 -1\n0 1 1\n1 0 1\n1 1 -1\n' >"$work/xor"

echo 'PLA gives up, with status 3:'
plaaug "$work/xor" | { platrain >/dev/null; } 2>&1 || [ $? = 3 ]

# If weights gave every row y * score > 0, the sum of y * x over these rows could not be zero.
echo 'These rows are the proof, since their y * x add up to zero:'
plaaug "$work/xor" | plamargin 2>/dev/null >"$work/witnesses" || [ $? = 3 ]
awk '!/^#/ { print; for (j = 1; j < NF; j++) sum[j] += $NF * $j }
     END { print "sum:", sum[1], sum[2], sum[3] }' "$work/witnesses"

echo 'With squares and the product as features too, PLA stops:'
plaphi -d 2 "$work/xor" | plaaug | { platrain -v >"$work/w"; } 2>&1
cat "$work/w"
plaplot -w "$work/w" --through 'plaphi -d 2 | plaaug' --title 'XOR after plaphi' "$work/xor" >xor-curve.svg
