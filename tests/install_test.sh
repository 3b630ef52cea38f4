#!/bin/sh
# Builds from the tarball, installs, deletes the sources, and uses what was installed from another
# folder: the program, the library, the manual, the completion and the Debian package.
set -eu
unset MAKEFLAGS MAKELEVEL
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "$1" -C "$work"
cd "$work"/fabricast-*/
make --silent -j"$(getconf _NPROCESSORS_ONLN)" install CFLAGS=-O1 PREFIX="$work/prefix"
if command -v dpkg-shlibdeps >/dev/null; then
    make --silent deb CFLAGS=-O1 >/dev/null
    dpkg-deb --extract build/fabricast_*.deb "$work/deb"
fi
cd "$work"
rm -rf fabricast-*/

expect() {
    grep -q -- "$1" || { echo "install test: \"$1\" is missing" >&2; exit 1; }
}

examples=prefix/share/fabricast/examples
days=$(prefix/bin/fabricast train --set model.preset=llama-3.1-70b --set training.tokens=15T \
    --set cluster.gpus=2048 --columns days --format csv | tail -n 1)
prefix/bin/fabricast train "$examples/llama-405b.json" | expect days
cc "$examples/forecast.c" -o forecast \
    $(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs fabricast)
./forecast | expect "2048 GPUs: $(LC_ALL=C printf %.1f "$days") days"
exported=$(nm -D --defined-only prefix/lib/libfabricast.so | awk '$2 != "A" { print $3 }' | sort)
declared=$(grep -o 'fc_[a-z_]*(' prefix/include/fabricast.h | tr -d '(' | sort -u)
[ "$exported" = "$declared" ] || { echo "install test: the exports are not the header's" >&2; exit 1; }
if command -v python3 >/dev/null; then
    sed -n '/^```python/,/^```$/{/^```/!p}' prefix/share/doc/fabricast/docs/library.md |
        LD_LIBRARY_PATH=prefix/lib python3 | expect "$(LC_ALL=C printf %.1f "$days") days"
fi
expect '^.SS train' < prefix/share/man/man1/fabricast.1
PATH=$work/prefix/bin:$PATH bash -c '. prefix/share/bash-completion/completions/fabricast
    COMP_LINE="fabricast train --set network.overs" COMP_POINT=35; _fabricast
    echo "${COMPREPLY[@]}"' | expect 'network.oversubscription='
if [ -d deb ]; then
    expect 'GPL-3+' < deb/usr/share/doc/fabricast/copyright
    deb/usr/bin/fabricast train deb/usr/share/fabricast/examples/llama-405b.json | expect days
fi
echo "install test: passed"
