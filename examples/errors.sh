#!/bin/sh
# On noisy rows PLA's errors never settle, and the pocket's do, both in and out of sample.
# Prints the four errors after the last update, and writes errors.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

plagen -n 200 -d 10 --noise 0.05 --target "$work/f" | plaaug >"$work/in"
plagen -n 2000 --noise 0.05 --from "$work/f" | plaaug >"$work/out"
plapocket -n 300 --trace "$work/PLA" --trace-best "$work/pocket" "$work/in" >/dev/null

for learner in PLA pocket; do
    for sample in in out; do
        { echo "$learner $sample"; plaerr "$work/$learner" "$work/$sample"; } >"$work/$learner.$sample"
    done
done
paste -d , "$work/PLA.in" "$work/PLA.out" "$work/pocket.in" "$work/pocket.out" >"$work/table"
sed -n '1p;$p' "$work/table"
plaplot --curve --xlabel updates --ylabel error --title 'Errors in and out of sample' \
    "$work/table" >errors.svg
