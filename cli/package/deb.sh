#!/bin/sh
# deb.sh BUILD: packs BUILD/boonhw into BUILD/boonhw_VERSION_ARCHITECTURE.deb.
set -eu

build=$1
version=$("$build/boonhw" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

umask 022
sh cli/package/install.sh "$build/boonhw" "$work/root/usr" >/dev/null
gzip -9n "$work/root/usr/share/man/man1/boonhw.1"
mv "$work/root/usr/share/doc/boonhw/LICENSE" "$work/root/usr/share/doc/boonhw/copyright"

# dpkg-shlibdeps names the packages of the libraries in use, but insists on a source package.
mkdir "$work/debian" "$work/root/DEBIAN"
echo 'Source: boonhw' >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O root/usr/bin/boonhw 2>/dev/null)

cat >"$work/root/DEBIAN/control" <<EOF
Package: boonhw
Version: $version
Architecture: $architecture
Maintainer: The boonhw developers
Section: electronics
Priority: optional
Installed-Size: $(du -sk "$work/root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}
Recommends: gcc, libc6-dev, tcc, verilator, g++, make, iverilog, yosys, nextpnr-ice40,
 fpga-icestorm, fpga-icestorm-chipdb
Suggests: gtkwave, graphviz, openfpgaloader, gcc-riscv64-unknown-elf
Description: compiler and simulator for hardware written in Boon
 Compiles the reactive dataflow language Boon to Verilog, simulates it cycle
 by cycle, checks the two against each other and builds FPGA bitstreams.
EOF

package=$build/boonhw_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$work/root" "$package" >/dev/null
echo "wrote $package"
