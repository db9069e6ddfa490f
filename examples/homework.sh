#!/bin/sh
# usage: homework.sh [FILE]
# How many updates does PLA need, over 2,000 random orders of the rows? Without a file it makes
# up 400 rows. Prints the mean beside Novikoff's bound, and writes updates.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ $# -gt 0 ]; then cat "$1"; else plagen -n 400 -d 4 --margin 0.05; fi | plaaug >"$work/rows"
platrain --order shuffle --trials 2000 --stats "$work/runs" "$work/rows" >/dev/null
plamargin --stats "$work/margin" "$work/rows" >/dev/null

awk 'NR > 1 { sum += $2; if ($2 > most) most = $2 }
     END { print "mean", sum / (NR - 1); print "most", most }' "$work/runs"
awk 'NR > 1 { printf "bound %.0f\n", $3 }' "$work/margin"
plaplot --histogram -l updates "$work/runs" >updates.svg
