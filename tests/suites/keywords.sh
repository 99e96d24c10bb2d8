#!/bin/bash
# Every keyword of the languages that we write must work as a name in Boon.
. "$(dirname "$0")/common.sh"

read -r -d '' -a KEYWORDS < <(grep -v '^#' "$ROOT/tests/data/keywords.txt")

# A keyword names an input in one design, and a register and an output in the other.
write_inputs_design() {
    echo "FUNCTION inputs("
    printf '    %s: Bool\n' "${KEYWORDS[@]}"
    echo ") { BITS[__] {"
    printf '    %s\n' "${KEYWORDS[@]}"
    echo "} |> Stream/delay(ticks: 1) }"
}

write_bindings_design() {
    local word previous=first
    echo "first: False |> HOLD first { PASSED.clk |> THEN { ~first } }"
    for word in "${KEYWORDS[@]}"; do
        echo "$word: False |> HOLD $word { PASSED.clk |> THEN { $word ^ $previous } }"
        previous=$word
    done
}

expect_usable() {
    "$BOONHW" verilog "$1.bn" -o "$1.v"
    verilator --lint-only -Wall -Wno-UNUSED -Wno-DECLFILENAME "$1.v"
    iverilog -g2012 -o /dev/null "$1.v"
    yosys -q -p "read_verilog -sv $1.v"
    "$BOONHW" verify "$1.bn" --ticks 400 --engines reference,native,icarus,verilator
    "$BOONHW" c "$1.bn" -o model
    cc -Wall -Werror -fsyntax-only "model/$1_model.c"
    c++ -std=gnu++20 -Wall -Werror -fsyntax-only -x c++ -include "model/$1_model.h" /dev/null
}

test_keywords_as_inputs() {
    write_inputs_design >inputs.bn
    expect_usable inputs
}

test_keywords_as_bindings_and_outputs() {
    write_bindings_design >bindings.bn
    expect_usable bindings
}

run_tests
