# What all the tests share. Each test runs in an empty folder of its own.
#
#   PLA_DATA          a folder with the published data sets; their tests skip without it
#   PLA_INSTRUMENTED  set under a sanitizer or an emulator, where memory use means nothing
#   PLA_SPARK         the spark-submit to test with, if it is not on the PATH

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
PATH=$ROOT/bin:$ROOT/.build/tests:$PATH
export LC_ALL=C
unset PLA_CPU PLA_THREADS

setup() {
    set -o pipefail
    # Older versions of bats give a test no folder, and it must never run in the user's own.
    TEST_FOLDER=$(mktemp -d "${TMPDIR:-/tmp}/pla-test.XXXXXX") && cd "$TEST_FOLDER" || exit 1
}

teardown() {
    cd / && rm -rf "$TEST_FOLDER"
}

tools() {
    local file
    for file in "$ROOT"/bin/*.c; do basename "$file" .c; done
}

cpu_paths() {
    local path
    for path in portable avx2 avx512; do
        if PLA_CPU=$path plaaug --version >/dev/null 2>&1; then echo "$path"; fi
    done
}

need() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

need_script() {
    script --version 2>/dev/null | grep util-linux >/dev/null || skip "util-linux's script is not installed"
}

need_data() {
    [[ -f ${PLA_DATA:-}/iris.data ]] || skip "PLA_DATA does not name the published data"
}

need_plain_build() {
    [[ -z ${PLA_INSTRUMENTED:-} ]] || skip "the build is instrumented"
}

# macOS refuses this limit, and a test that relies on it would fill the machine's memory.
need_memory_cap() {
    need_plain_build
    (ulimit -v 1000000) 2>/dev/null || skip "memory cannot be capped here"
}

# Writes a table that is given on one line, with " / " between its rows and printf's escapes.
table() {
    printf '%b\n' "${1// \/ /\\n}"
}

and_rows() {
    table '0 0 -1 / 0 1 -1 / 1 0 -1 / 1 1 1'
}

xor_rows() {
    table '0 0 -1 / 0 1 1 / 1 0 1 / 1 1 -1'
}

# random_rows SEED ROWS WIDTH [CLASSES [reals|ties|holes [NOISE]]]
random_rows() {
    awk -v seed="$1" -v rows="$2" -v width="$3" -v classes="${4:-2}" -v kind="${5:-reals}" \
        -v noise="${6:-0.1}" -f "$ROOT/tests/random.awk"
}

as_sparse() {
    awk '{ printf "%s", $NF; for (j = 1; j < NF; j++) if ($j != 0) printf " %d:%s", j, $j; print "" }' "$@"
}

# Spells sparse models as dense ones of this width.
as_dense() {
    awk -v width="$1" '/^#/ { print; next }
        { split("", w); for (k = 1; k <= NF; k++) { split($k, pair, ":"); w[pair[1]] = pair[2] }
          for (j = 0; j < width; j++) printf "%s%s", (j in w ? w[j] : 0), (j + 1 < width ? " " : "\n") }'
}

weights() {
    grep -v '^#' "$@"
}

# field NAME [FILE]: a column of a table that has a header.
field() {
    awk -v name="$1" 'NR == 1 { for (j = 1; j <= NF; j++) if ($j == name) k = j; next } { print $k }' "${2:--}"
}

mean() {
    awk '{ sum += $1 } END { print sum / NR }' "$@"
}

# It exits, because a mere status is lost in any function whose own status is being tested.
fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# is TEXT: standard input is this table.
is() {
    local got
    got=$(cat)
    [[ $got == "$(table "$1")" ]] || fail "wanted: $1" "got:    $got"
}

# holds CONDITION: an awk condition is true of standard input, which has one line.
holds() {
    local got
    got=$(cat)
    awk "{ good = $1 } END { exit !(good && NR == 1) }" <<<"$got" || fail "$1 is false of: $got"
}

# same_numbers FILE FILE [TOLERANCE]: comments aside. The tolerance is relative beyond 1.
same_numbers() {
    awk -v tolerance="${3:-0}" '
        function size(x) { return x < 0 ? -x : x }
        { sub(/#.*/, "") }
        !NF { next }
        FILENAME == ARGV[1] { wanted[++lines] = $0; next }
        { bad = split(wanted[++line], w) != NF
          for (j = 1; j <= NF; j++) bad += !(size($j - w[j]) <= tolerance * (size($j) > 1 ? size($j) : 1))
          if (bad) { print "line " line ":\n" wanted[line] "\n" $0; exit } }
        END { exit bad || line != lines || !lines }' "$1" "$2"
}

# exits STATUS PATTERN COMMAND...: the command ends so, and its messages match the pattern.
# Its output is left in the file "out".
exits() {
    local wanted=$1 pattern=$2 got=0
    shift 2
    "$@" >out 2>err || got=$?
    if [[ $got -ne $wanted ]] || ! grep -Eq -- "$pattern" err; then
        fail "$*" "wanted status $wanted and: $pattern" "got status $got and: $(cat err)"
    fi
}

# refuses PATTERN COMMAND...: bad input, and no result that could pass for a whole one.
refuses() {
    exits 1 "$@" && { [[ ! -s out ]] || tail -n 1 out | grep -q '^!'; }
}

# small COMMAND...: it succeeds within 16 MB.
small() {
    peak kilobytes "$@" && holds "\$1 < 16000" <kilobytes
}
