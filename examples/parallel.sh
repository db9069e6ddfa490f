#!/bin/sh
# usage: parallel.sh DATA LABELS MODEL [SHARDS [ROUNDS]] >predictions
# Iterative parameter mixing with GNU parallel: in each round every shard of DATA makes one pass
# from the same weights, and plamix averages the results. LABELS is as in "no,yes".
set -eu
data=$1 labels=$2 model=$3 shards=${4:-8} rounds=${5:-1000}
work=$(mktemp -d)
export work
trap 'rm -rf "$work"' EXIT
block=$(($(wc -c <"$data") / shards + 1))

# Runs a filter on each shard with its bias column, keeping their order. Any failure fails it.
on_shards() {
    parallel --pipepart -a "$data" --block "$block" --keep-order --halt soon,fail=1 \
        "plaaug | $* \"\$work/w\""
}

head -n 200 "$data" | plaaug | platrain -n 0 --labels "$labels" >"$work/w"
for round in $(seq "$rounds"); do
    on_shards platrain -e 1 -i >"$work/models"
    plamix "$work/models" >"$work/w"
    on_shards plaerr --wrong >"$work/wrong"
    echo "round $round: $(wc -l <"$work/wrong") rows wrong" >&2
    [ -s "$work/wrong" ] || break
done
on_shards plapredict
cp "$work/w" "$model"
