#!/bin/sh
# lint.sh COMPILER-FLAGS...: the layout and static checks, on all code.
set -eu

files() {
    find compiler sim hw cli tests rtl_templates .ci -type f "$@" | sort
}

echo clang-format
files \( -name '*.c' -o -name '*.h' -o -name '*.cpp' \) | xargs clang-format --dry-run --Werror

echo shellcheck
files \( -name '*.sh' -o -name run \) | xargs shellcheck --external-sources --source-path=SCRIPTDIR

echo clang-tidy
log=$(mktemp)
trap 'rm -f "$log"' EXIT
files -name '*.c' ! -path 'rtl_templates/*' |
    xargs -P "$(nproc)" -I {} clang-tidy --quiet {} -- "$@" >"$log" 2>&1 || {
    grep -v 'warnings\? generated' "$log"
    exit 1
}
