#!/bin/sh
# The kernel perceptron: the dual form with an RBF kernel parts two semicircles that overlap.
# Prints its error on fresh rows, and writes kernel.svg.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export BASIS="$work/rows"
# shellcheck disable=SC2016
filters='plaphi --kernel rbf --gamma 0.02 --basis "$BASIS" | plaaug'

plagen -n 300 --shape semicircles --gap -5 >"$BASIS"
sh -c "$filters" <"$BASIS" | platrain --dual >"$work/w"
plagen -n 2000 --shape semicircles --gap -5 --seed 2 | sh -c "$filters" | plaerr "$work/w"
plaplot -w "$work/w" --through "$filters" --title 'An RBF kernel' "$BASIS" >kernel.svg
