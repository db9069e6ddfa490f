#!/bin/sh
# An update is a sum of vectors: new w = old w + rate * y * x.
# Writes vectors.svg, which moves, and vectors-3.svg, which is the third update alone.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

plaaug --only setosa,versicolor -x sepal_width,petal_width "$(dirname "$0")/iris.csv" >"$work/rows"
platrain --labels versicolor,setosa --zero negative --trace "$work/trace" "$work/rows"
plaplot -w "$work/trace" --vectors "$work/rows" >vectors.svg
plaplot -w "$work/trace" --vectors --step 3 "$work/rows" >vectors-3.svg
