#!/bin/sh
# Two Gaussian clouds, a random start and a small rate. Writes clouds.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

plagen --blob 1:440:-1.7,1.6:1.1,0.9 --blob -1:400:1.3,-1.5:1.0,0.8 | plaaug >"$work/rows"
platrain -v --init random --rate 0.001 --epochs 100 --order shuffle "$work/rows" >"$work/w"
cat "$work/w"
plaplot -w "$work/w" --title 'Two Gaussian clouds' "$work/rows" >clouds.svg
