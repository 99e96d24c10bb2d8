#!/bin/sh
# Prints a C file that defines `embedded_files` (see embedded.h) with the files named.
set -eu

echo '#include "compiler/base/embedded.h"'
echo 'const EmbeddedFile embedded_files[] = {'
for path in "$@"; do
    echo "{\"$path\", \"\""
    od -An -v -to1 "$path" | sed 's/ /\\/g; s/.*/"&"/'
    echo '},'
done
echo '{0}};'
