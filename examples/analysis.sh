#!/bin/sh
# usage: analysis.sh [TABLE LABEL ID]
# From a raw table of two classes to an answer that one can act on: how well a model does on rows
# that it has not seen, which columns matter, and which rows to look at first. Writes roc.svg.
# With no table it makes up some customers, who tend to leave if they are new or pay most.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
table=${1:-$work/table} label=${2:-leaves} id=${3:-customer}
tab=$(printf '\t')

[ $# -gt 0 ] || plagen -n 2000 -d 4 | awk '
    BEGIN { print "customer,months,monthly bill,plan,leaves" }
    { months = int(30 * $1 + 31); bill = 70 + 45 * $2; plan = $3 > 0.3 ? "yearly" : "monthly"
      risk = (months < 9) + (bill > 100) - (plan == "yearly") / 2 + 0.8 * $4
      printf "C%04d,%d,$%.2f,%s,%s\n", NR, months, bill, plan, (risk > 0.5 ? "yes" : "no") }' >"$table"
plaencode --save "$work/e" --bins 16 -l "$label" --id "$id" "$table" | plaaug >"$work/rows"

echo 'On rows that were held out:'
plafit --folds 5 --held-out report "$work/rows"
plafit --folds 5 --held-out roc "$work/rows" |
    plaplot --curve --against false_positive_rate -l recall --xrange 0,1 --yrange 0,1 --title ROC >roc.svg

printf '\nThe columns that matter most, with weight and effect:\n'
plafit "$work/rows" | plaweights --effect "$work/rows" | sed -n 1,5p

printf '\nThe rows most likely to be positive:\n'
plafit --folds 5 --held-out predictions "$work/rows" | sort -t "$tab" -k3,3gr | sed -n 1,5p
