# shellcheck shell=bash disable=SC2154
# Every signal written to a VCD file, against Verilator's --trace. Boon names more values than a
# twin does, so Verilator also traces our own Verilog, which has most of them.

TRACED_TICKS=200000

# Long enough for the optimized build to be made and kept, as Verilator's is before it is timed.
WARMING_TICKS=4000000

# time_tracing FILE COMMAND...: like time_best, each time to a new file. Sets `figures` too.
time_tracing() {
    local best=1e9 repeat bytes
    for ((repeat = 0; repeat < REPEATS; repeat++)); do
        time_once "${@:2}"
        best=$(calculate %.6f "$seconds < $best ? $seconds : $best")
        bytes=$(stat -c %s "$1")
        rm "$1"
    done
    seconds=$best
    figures="$(calculate %.3f "$seconds") s, $(calculate %.0f "$bytes / 1e6") MB"
}

# trace_with_verilator NAME FOLDER: adds its figures and our lead to `cells`.
trace_with_verilator() {
    build_verilator "$2" --trace
    time_tracing peer.vcd "$2/Vtop" "$TRACED_TICKS" "$SEED"
    agree "$1" Verilator "$ours"
    cells+=("$figures" "$(calculate %.2f "$seconds / $our_seconds")")
}

table "Every signal traced to VCD, $TRACED_TICKS ticks" Design "boonhw, empty cache" boonhw \
    "Verilator, on our Verilog" "Times as fast" "Verilator, on the twin" "Times as fast"
for name in "${TWINS[@]}" riscv; do
    choose_design "$name"
    command=("$BOONHW" run "${design[@]}" --engine native)
    traced=("${command[@]}" --ticks "$TRACED_TICKS" --wave ours.vcd)
    XDG_CACHE_HOME=$WORK/empty-$name REPEATS=1 time_tracing ours.vcd "${traced[@]}"
    cells=("$(calculate %.3f "$seconds") s")
    quietly "${command[@]}" --ticks "$WARMING_TICKS" --wave /dev/null
    time_tracing ours.vcd "${traced[@]}"
    ours=$(result)
    our_seconds=$seconds
    cells+=("$figures")
    if [[ $name == riscv ]]; then
        trace_with_verilator "$name" "traced-$name"
        cells+=("" "")
    else
        quietly "$BOONHW" verilog "$BENCH/$name.bn" -o "$name.v"
        verilog=$WORK/$name.v trace_with_verilator "$name" "traced-$name"
        trace_with_verilator "$name" "traced-twin-$name"
    fi
    row "$name" "${cells[@]}"
done
