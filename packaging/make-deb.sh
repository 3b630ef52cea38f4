#!/bin/sh
# Usage: make-deb.sh FOLDER VERSION. Packs the tree installed under FOLDER/debian/fabricast, and
# leaves the package beside FOLDER.
set -eu
copyright=$(pwd)/packaging/copyright
cd "$1"
root=debian/fabricast
strip "$root/usr/bin/fabricast"
strip --strip-debug "$root/usr/lib/libfabricast.a"
strip --strip-unneeded "$root"/usr/lib/libfabricast.so.*
rm "$root/usr/share/doc/fabricast/LICENSE"
install -m 644 "$copyright" "$root/usr/share/doc/fabricast/copyright"
gzip -9n "$root/usr/share/man/man1/fabricast.1"
touch debian/control
mkdir "$root/DEBIAN"
echo "activate-noawait ldconfig" > "$root/DEBIAN/triggers"
depends=$(dpkg-shlibdeps -O "$root/usr/bin/fabricast")
cat > "$root/DEBIAN/control" <<EOF
Package: fabricast
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: Fabricast maintainers
Section: science
Priority: optional
Depends: ${depends#shlibs:Depends=}
Recommends: gnuplot-nox | gnuplot
Suggests: fonts-wqy-microhei, libgsl-dev, libcjson-dev, libcsv-dev
Description: forecasts of what an AI cluster's interconnect will deliver
 Models links, fabrics, collectives, training and serving, calibrates them on
 benchmarks, and sizes and prices clusters. It links GSL, so this build is
 distributed under the GNU General Public License, version 3 or later.
EOF
dpkg-deb --root-owner-group --build "$root" ..
