# shellcheck shell=bash disable=SC2154
# A day at 12 MHz of a design that only waits on a timer.

cat >clock.bn <<'BOON'
FUNCTION clock() {
    second: Duration[seconds: 1] |> Timer/interval()
    [digest: 0 |> HOLD seconds { second |> THEN { seconds + 1 } }]
}
BOON

table "A day of waiting on a one-second timer, at 12 MHz" Engine Seconds
for engine in reference native; do
    time_best "$BOONHW" run clock.bn --engine "$engine" --for 86400s
    agree clock "$engine" "digest = 86399"
    row "$engine" "$(calculate %.3f "$seconds")"
done
