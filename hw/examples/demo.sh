#!/bin/sh
# What `make demo` runs: one example through Verilog, simulation, a waveform and Verilator.
set -eu

design=hw/examples/fibonacci.bn
folder=${BUILD:-build}/demo
mkdir -p "$folder"
printf 'tick,start,position\n1,True,20\n' >"$folder/in.csv"

boonhw() {
    printf '\n$ boonhw %s\n' "$*"
    "${BUILD:-build}/boonhw" "$@"
}

boonhw verilog "$design" -o "$folder/fibonacci.v"
boonhw run "$design" --input "$folder/in.csv" --ticks 24 --wave "$folder/fibonacci.vcd"
boonhw verify "$design" --ticks 2000

cat <<EOF

The design:   $design
Its Verilog:  $folder/fibonacci.v
Its waveform: $folder/fibonacci.vcd (open it with gtkwave)
Next:         docs/tutorial.md
EOF
