# shellcheck shell=bash disable=SC2154
# Every signal written to a VCD file, against Verilator's --trace.

TRACED_TICKS=200000

megabytes() {
    calculate %.0f "$(stat -c %s "$1") / 1e6"
    rm "$1"
}

table "Every signal traced to VCD, $TRACED_TICKS ticks" Design "boonhw, s" MB "Verilator, s" MB \
    "Times as fast"
for name in "${TWINS[@]}" riscv; do
    choose_design "$name"
    build_verilator "traced-$name" --trace
    time_best "$BOONHW" run "${design[@]}" --engine native --ticks "$TRACED_TICKS" --wave ours.vcd
    ours=$(result)
    our_seconds=$seconds
    our_size=$(megabytes ours.vcd)
    time_best "traced-$name/Vtop" "$TRACED_TICKS" "$SEED"
    agree "$name" Verilator "$ours"
    row "$name" "$(calculate %.2f "$our_seconds")" "$our_size" "$(calculate %.2f "$seconds")" \
        "$(megabytes peer.vcd)" "$(calculate %.2f "$seconds / $our_seconds")"
done
