#!/bin/sh
# Learns to tell setosa from versicolor, and draws the line in the terminal.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

grep -v virginica "$(dirname "$0")/iris.csv" >"$work/iris"
plaaug -x sepal_width,petal_width "$work/iris" >"$work/rows"
platrain "$work/rows" >"$work/w"

plaplot --text -w "$work/w" "$work/rows"
printf '\nThe model:\n'
cat "$work/w"
printf '\nIts error: '
plaerr "$work/w" "$work/rows"
