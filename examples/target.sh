#!/bin/sh
# Exercise 1.4 of Learning From Data: the hypothesis g that PLA finds is near the target f.
# Prints the share of fresh rows on which they disagree, and writes target.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

plagen -n 20 --shape chord --seed 4 --target "$work/target f" >"$work/rows"
plaaug "$work/rows" | platrain >"$work/hypothesis g"
plagen -n 10000 --from "$work/target f" | plaaug | plaerr "$work/hypothesis g"
plaplot -w "$work/target f" -w "$work/hypothesis g" --title 'Target and hypothesis' \
    "$work/rows" >target.svg
