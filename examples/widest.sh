#!/bin/sh
# PLA stops at any plane that separates. The widest one, a support vector machine's, usually does
# better on fresh rows. Prints the error of each, and writes widest.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

plagen -n 20 --margin 0.1 --seed 5 --target "$work/f" | plaaug >"$work/rows"
platrain "$work/rows" >"$work/PLA"
plamargin --free-bias --support "$work/support" "$work/rows" >"$work/widest"
plagen -n 10000 --from "$work/f" | plaaug >"$work/fresh"
for name in PLA widest; do
    echo "$name $(plaerr "$work/$name" "$work/fresh")"
done
cat "$work/support"
plaplot -w "$work/PLA" -w "$work/widest" --margin --title 'PLA and the widest plane' "$work/rows" >widest.svg
