# shellcheck shell=bash disable=SC2154
# From source to the result of 1,000 ticks, with nothing cached.

run_uncached() {
    XDG_CACHE_HOME=$(mktemp -d -p "$WORK") "$BOONHW" run "$@" --engine native --ticks 1000
}

verilate_and_run() {
    build_verilator "cold-$1"
    "cold-$1/Vtop" 1000 "$SEED"
}

table "From source to 1,000 ticks" Design "boonhw, ms" "Verilator, s" "Times sooner"
for name in "${TWINS[@]}" riscv; do
    choose_design "$name"
    time_best run_uncached "${design[@]}"
    ours=$(result)
    our_seconds=$seconds
    time_once verilate_and_run "$name"
    agree "$name" Verilator "$ours"
    row "$name" "$(calculate %.0f "$our_seconds * 1000")" "$(calculate %.1f "$seconds")" \
        "$(calculate %.0f "$seconds / $our_seconds")"
done

# Four operations for each item.
cat >large.bn <<'BOON'
FUNCTION large(seed: BITS[32]) {
    state: BITS[32] { 1 } |> HOLD state { mixed }
    mixed: List/range(from: 1, to: 25000)
        |> List/fold(init: state, item, word: ((word + item) ^ seed) * 3 - state)
    [digest: state]
}
BOON
time_once "$BOONHW" run large.bn --input seed.csv --engine reference --ticks 10
wanted=$(result)
time_once "$BOONHW" run large.bn --input seed.csv --engine native --ticks 10
agree large "the native engine" "$wanted"
time_best run_uncached large.bn --input seed.csv
row "100,000 operations" "$(calculate %.0f "$seconds * 1000")" "" ""
