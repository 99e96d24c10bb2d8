# shellcheck shell=bash disable=SC2154
# Peak memory of a run that reads a stimulus row, and writes a trace row and a wave, in every tick.

cat >total.bn <<'BOON'
FUNCTION total(step: BITS[8]) {
    [sum: BITS[8] { 10u0 } |> HOLD sum { step |> THEN { sum + step } }]
}
BOON

table "Streaming stimulus, trace and waves" Ticks Seconds "Peak memory, MB"
for ticks in 10000 10000000; do
    awk -v rows="$ticks" 'BEGIN { print "step"; while (rows-- > 0) print rows % 251 }' >steps.csv
    # The quick build, since the peak would otherwise be that of the optimizing C compiler.
    BOONHW_NATIVE=quick time_once /usr/bin/time -f %M -o peak "$BOONHW" run total.bn \
        --input steps.csv --trace /dev/null --wave /dev/null
    row "$ticks" "$(calculate %.2f "$seconds")" "$(calculate %.1f "$(cat peak) / 1024")"
done
rm steps.csv
