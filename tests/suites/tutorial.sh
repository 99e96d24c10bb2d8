#!/usr/bin/env bash
# Follows docs/tutorial.md: saves each program, types each command, and looks for each line shown.
. "$(dirname "$0")/common.sh"

test_the_tutorial_word_for_word() {
    local line block='' commands=0
    while IFS= read -r line; do
        case $block:$line in
        *:'```boon') block=boon && : >counter.bn ;;
        *:'```'*) block=${line#'```'} ;;
        boon:*) printf '%s\n' "$line" >>counter.bn ;;
        console:'$ '*)
            PATH=$BUILD:$PATH bash -c "${line#'$ '}" >printed 2>&1 </dev/null || fail "$(cat printed)"
            commands=$((commands + 1))
            ;;
        console:*) grep -qxF -- "$line" printed || fail "no line \"$line\" in:"$'\n'"$(cat printed)" ;;
        esac
    done <"$ROOT/docs/tutorial.md"
    expect_equal 8 "$commands"
    [[ -s build/icebreaker/counter.bin ]]
}

run_tests
