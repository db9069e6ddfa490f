#!/bin/sh
# Setosa (+1) against versicolor on sepal and petal length.
# Writes iris.svg, which shows every correction in turn when a browser opens it.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

plaaug --only setosa,versicolor -x sepal_width,petal_width "$(dirname "$0")/iris.csv" >"$work/rows"
platrain -v --labels versicolor,setosa --zero negative --trace "$work/trace" "$work/rows"
plaplot -w "$work/trace" --title 'PLA learns setosa from versicolor' "$work/rows" >iris.svg
