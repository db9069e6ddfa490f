#!/bin/sh
# Runs every linter; `make lint` passes in the build's flags.
# shellcheck disable=SC2086,SC2153,SC2154
set -eu
cd "$(dirname "$0")/.."
sources=$(ls bin/*.c bin/*/*.c lib/*.c tests/*.c examples/*.c)

clang-format-22 --dry-run --Werror $sources lib/*.h bin/*/*.h
shellcheck -x .ci/run bin/*.bash tests/*.sh tests/*.bash tests/*.bats examples/*.sh
mandoc -Tlint -Wwarning man/*.[1357]
ruff format --quiet --check .
ruff check --quiet .
mypy --no-error-summary tests/bench examples/*.py

for compiler in gcc clang-22; do
    $compiler $LANGUAGE $WARNINGS -Werror -fsyntax-only $sources
    for set in $SETS; do
        eval "flags=\${FLAGS_$set:-}"
        $compiler $LANGUAGE $WARNINGS -Werror -fsyntax-only "-DPLA_SET_$set" $flags $KERNELS
    done
done

# One file a run, since clang-tidy's analyzer misreads va_list in any file after its first.
echo "$sources" | xargs -P 2 -I {} clang-tidy-22 --quiet {} -- $LANGUAGE -fno-caret-diagnostics
