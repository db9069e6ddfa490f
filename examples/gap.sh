#!/bin/sh
# Problem 3.2 of Learning From Data: PLA takes more updates as the semicircles come closer.
# Prints the mean of 50 random orders for each gap, and writes gap.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo gap updates >"$work/table"
for gap in 0.2 0.4 0.6 0.8 1 1.5 2 2.5 3 4 5; do
    plagen -n 2000 --shape semicircles --gap "$gap" | plaaug |
        platrain --order shuffle -k 50 --stats "$work/runs" >/dev/null
    awk -v gap="$gap" 'NR > 1 { sum += $2 } END { print gap, sum / (NR - 1) }' "$work/runs"
done | tee -a "$work/table"
plaplot --curve --against gap --title 'Updates against the gap' "$work/table" >gap.svg
