#!/bin/sh
# Installs the Debian packages that are missing: `basic` to build and simulate, or `all`.
set -eu

basic="gcc g++ make libc6-dev dpkg-dev libgmp-dev libjansson-dev libcsv-dev libxxhash-dev
    uthash-dev tcc verilator"
hardware="iverilog yosys yosys-dev nextpnr-ice40 fpga-icestorm fpga-icestorm-chipdb
    gcc-riscv64-unknown-elf"
viewing="gtkwave graphviz"
checking="libcmocka-dev clang clang-format clang-tidy libclang-rt-dev shellcheck git time
    xvfb xauth libxml2-utils jq"

wanted=$basic
[ "$1" = basic ] || wanted="$basic $hardware $viewing $checking"

missing=
for package in $wanted; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "installing:$missing"
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -q
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
