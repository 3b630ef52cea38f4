#!/bin/sh
# Installs what Fabricast needs to build and test, and any further Debian packages named.
set -eu

if ! command -v apt-get >/dev/null; then
    cat <<EOF
This system has no apt-get. Install these, then run make without "setup":
  dnf install gcc make pkgconf gsl-devel libcsv-devel cjson-devel gnuplot-minimal \\
      libcmocka-devel libasan libubsan
  brew install gcc make pkgconf gsl libcsv cjson gnuplot cmocka
With Homebrew, build with its gcc, since Apple's compiler lacks OpenMP.
EOF
    exit 1
fi

missing=
for package in gcc make libc6-dev pkg-config libgsl-dev libcsv-dev libcjson-dev gnuplot-nox \
    fonts-wqy-microhei libcmocka-dev dpkg-dev "$@"; do
    # Any build of gnuplot will do, and Debian's builds conflict with each other.
    if [ "$package" = gnuplot-nox ] && command -v gnuplot >/dev/null; then
        continue
    fi
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
