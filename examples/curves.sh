#!/bin/sh
# No line separates XOR or a circle, but one does among the squares and products of the features.
# Writes xor.svg and circle.svg, with the curved boundaries.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for shape in xor circle; do
    plagen -n 150 --shape "$shape" --margin 0.06 >"$work/rows"
    echo "$shape, as it is:"
    plaaug "$work/rows" | platrain >/dev/null || [ $? -eq 3 ]
    echo "$shape, after plaphi:"
    plaphi -d 2 "$work/rows" | plaaug | platrain -v >"$work/w"
    plaplot -w "$work/w" --through 'plaphi -d 2 | plaaug' "$work/rows" >"$shape.svg"
done
