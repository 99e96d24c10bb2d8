#!/bin/sh
# install.sh PROGRAM PREFIX, or install.sh --remove PREFIX. Run from the top of the source tree.
# The program needs none of the other files.
set -eu

prefix=$2
program=$prefix/bin/boonhw
manual=$prefix/share/man/man1/boonhw.1
completion=$prefix/share/bash-completion/completions/boonhw
documents=$prefix/share/doc/boonhw

if [ "$1" = --remove ]; then
    rm -rf "$program" "$manual" "$completion" "$documents"
    exit 0
fi

umask 022
mkdir -p "$(dirname "$manual")" "$(dirname "$completion")" "$documents/hw"
install -D -s "$1" "$program"
"$1" help --man >"$manual"
"$1" help --bash-completion >"$completion"
cp -R README.md LICENSE docs "$documents"
cp -R hw/examples hw/lib hw/boards "$documents/hw"
echo "installed $program"
