#!/bin/sh
# usage: crossvalidate.sh [FILE [K]]
# K-fold cross-validation of the averaged perceptron, by default five folds of the iris table.
set -eu
data=${1:-$(dirname "$0")/iris.csv}
folds=${2:-5}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Shuffling with the rows themselves as the random source makes the folds repeatable.
plaaug "$data" >"$work/all"
grep -v '^#' "$work/all" | shuf --random-source="$work/all" >"$work/rows"

for fold in $(seq "$folds"); do
    awk -v k="$folds" -v f="$fold" 'NR % k != f % k' "$work/rows" |
        platrain --multiclass --average --epochs 50 >"$work/w"
    awk -v k="$folds" -v f="$fold" 'NR % k == f % k' "$work/rows" | plaerr "$work/w"
done >"$work/errors"
awk '{ printf "fold %d: %.3f\n", NR, $1; sum += $1 }
     END { printf "mean: %.3f\n", sum / NR }' "$work/errors"
