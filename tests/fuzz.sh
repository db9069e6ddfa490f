#!/bin/sh
# usage: fuzz.sh SECONDS [SEED]
# Fuzzes the readers under ASan and UBSan. It needs Clang 22 and its libFuzzer, and works on a copy of
# the source in .build/fuzz, where it also leaves any input that fails.
set -eu
cd "$(dirname "$0")/.."
mkdir -p .build/fuzz/corpus
rm -rf .build/fuzz/bin .build/fuzz/lib
cp -Rp Makefile bin lib .build/fuzz
rm -f .build/fuzz/lib/libpla.a
tests=$PWD/tests
cd .build/fuzz

checks='-O1 -g -fno-sanitize-recover=all -fsanitize=address,undefined'
make -s -j2 CC=clang-22 CFLAGS="$checks,fuzzer-no-link" lib/libpla.a .build/parts.a
# shellcheck disable=SC2086
clang-22 -std=c23 -D_GNU_SOURCE -Ilib -Ibin $checks,fuzzer -Wl,--wrap=free -o fuzz "$tests/fuzz.c" \
    .build/parts.a lib/libpla.a -lm

for seed in $(seq 40); do
    printf '%b' "\\0$((seed % 5))\\0"  >"corpus/table$seed"
    awk -v seed="$seed" -v rows=4 -v width=3 -v classes=2 -v noise=0.5 -f "$tests/random.awk" |
        awk -v seed="$seed" -f "$tests/respell.awk" >>"corpus/table$seed"
done
printf '\0\0+1 qid:3 1:0.5 7:2 # note\n-1\n-1 2:1e-3\n' >corpus/sparse
printf '\0\0x,name,y\n1,2,"a, ""b"" #1" # c\n3,"4","f g"\n' >corpus/quoted
printf '\0\40n,a,y\n"p\n9,9","1,200.5",no\nq,True,yes\n' >corpus/spanning
printf '\0\0@attribute a real\n@attribute y {u,v}\n@data\n1,u %% c\n' >corpus/arff
printf '\0\0001 2 a # @weight=2 @id=x\n# columns: a b y # filters: f\n3 4 b\n' >corpus/tags
printf '\200\0# labels: a b\n# columns: bias x\n1 2 # epoch 1 row 2\n\fbias,x,y\n1,2,a\n' >corpus/model
printf '\201\0# format: 1\n# bias: none\n# labels: a b c\n1:1\n2:1\n3:1\n\fa 1:1 9:2\n' >corpus/classes
printf '\207\0# scaling: range\n0 1\n2 3\n' >corpus/scaling
./fuzz -verbosity=0 -print_final_stats=1 -seed="${2:-0}" -detect_leaks=0 -max_total_time="$1" -max_len=600 -timeout=10 corpus
