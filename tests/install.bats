#!/usr/bin/env bats
# An installation works with its source gone.
load common

# As a user would, with none of the settings of the make that runs these tests.
plain_make() {
    env -u MAKEFLAGS -u MAKELEVEL -u CFLAGS -u LDFLAGS -u DESTDIR make -s -j 2 "$@"
}

check_installation() {
    local prefix=$PWD/prefix
    plain_make -C source CFLAGS=-O0
    cp source/bin/platrain built
    plain_make -C source install PREFIX="$prefix"
    cmp built "$prefix/bin/platrain"
    cp source/examples/and.c .
    rm -rf source
    PATH=$prefix/bin:${PATH#*:*:}
    [[ $(command -v platrain) == "$prefix/bin/platrain" ]]
    and_rows | plaaug | platrain >w
    and_rows | plaaug | plaerr w | is 0
    cc -std=c99 -pedantic-errors -I"$prefix/include" and.c -L"$prefix/lib" -lpla -lm -pthread
    ./a.out | is 'weights -4 3 2 / classes 0 0 0 1'
    cc -shared -fPIC -o and.so -I"$prefix/include" and.c -L"$prefix/lib" -lpla -lm -pthread
    command -v mandb >/dev/null || return 0
    for tool in $(tools); do man -M "$prefix/share/man" -w "$tool" >/dev/null; done
    man -M "$prefix/share/man" -k perceptron | sed 's/ .*//' >found
    for name in $(tools) pla pla-speed; do grep -qx "$name" found || fail "man -k misses $name"; done
}

@test "from the tarball" {
    need_plain_build
    plain_make -C "$ROOT" dist TARBALL="$PWD/pla.tar.gz"
    tar -xzf pla.tar.gz
    mv pla-* source
    plain_make -C source install DESTDIR="$PWD/staged here" CFLAGS=-O0
    [[ -x 'staged here/usr/local/bin/plaaug' ]]
    plain_make -C source uninstall DESTDIR="$PWD/staged here"
    find 'staged here' -type f | is ''
    check_installation
}

@test "from a git URL" {
    need_plain_build
    [[ -e $ROOT/.git ]] || skip "this is not a git checkout"
    git clone -q "file://$ROOT" source
    check_installation
}
