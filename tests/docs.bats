#!/usr/bin/env bats
# shellcheck disable=SC2016
# The manual is true of the tools.
load common

# Runs the lines that begin "$ " and "> " in turn, and compares what they print with what follows.
check_transcripts() {
    local folder
    folder=$(mktemp -d "$PWD/run.XXXXXX")
    ln -s "$ROOT/examples" "$folder/examples"
    sed 's/\\e/\\/g' "$1" | awk -v script="$folder.sh" '
        /^(\.Ed|```)/ { inside = 0 }
        /^\$ / { inside = 1 }
        inside && /^[$>] / { print substr($0, 3) >script; next }
        inside' >"$folder.wanted"
    [[ -s $folder.sh ]] || fail "$1 has no example"
    (cd "$folder" && CPATH=$ROOT/lib LIBRARY_PATH=$ROOT/lib bash -e "$folder.sh" 2>&1) | diff "$folder.wanted" -
}

@test "the examples in the README and the pages print what is shown" {
    for page in "$ROOT"/README.md "$ROOT"/man/*.[15] "$ROOT"/man/pla.7; do
        check_transcripts "$page" || fail "in $page"
    done
}

@test "the example in pla(3) builds and runs" {
    need_plain_build
    check_transcripts "$ROOT/man/pla.3"
}

@test "the README's picture is the one that iris.sh draws" {
    "$ROOT/examples/iris.sh" >w 2>said
    cmp iris.svg "$ROOT/examples/iris.svg"
}

options_in() {
    awk '/^\.It Fl/ { for (j = 2; j < NF; j++) if ($j == "Fl") print "-" $(j + 1) }' "$@" | sort
}

@test "--help and each page list the same options, and pla(5) those for columns" {
    listed() { awk '/^ +(-., )?--/ { sub(/,/, "", $1); print $1; if ($1 !~ /^--/) print $2 }' | sort; }
    for tool in $(tools); do
        "$tool" --help >help
        sed -e '/^The input/,$d' -e '/^About the tool/,$d' help | listed | diff - <(options_in "$ROOT/man/$tool.1") ||
            fail "in $tool"
        grep -q '^The input' help || continue
        grep -q 'column options' "$ROOT/man/$tool.1"
        sed -n '/^The input/,/^$/p' help | listed | diff - <(options_in "$ROOT/man/pla.5")
    done
}

@test "the README lists every page, and the tour every tool" {
    for page in "$ROOT"/man/*; do grep -qF "man/${page##*/}" "$ROOT/README.md"; done
    for tool in $(tools); do grep -q "^.It Xr $tool 1" "$ROOT/man/pla.7"; done
}

@test "bash completes options and their choices" {
    # shellcheck source=bin/completion.bash
    source "$ROOT/bin/completion.bash"
    offers() {
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _pla "$1" || true
        echo "${COMPREPLY[*]}"
    }
    offers platrain --a | is '--average --aggressive'
    offers platrain --order re | is 'reshuffle restart'
    offers platrain --order = sh | is shuffle
    offers plapocket -i '' | is 'zeros ones random least-squares'
    offers plaerr w '' | is ''
    for tool in $(tools); do complete -p "$tool" >/dev/null; done
}
