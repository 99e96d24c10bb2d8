#!/usr/bin/env bash
# `boonhw verify`: agreement and coverage, and that it reports faults planted in the Verilog.
# shellcheck source=tests/suites/common.sh
. "$(dirname "$0")/common.sh"

write_design() {
    cat >lock.bn <<'END'
FUNCTION lock(key: BITS[16], noise: BITS[8], run: Bool) {
    tries: BITS[8] { 10u0 } |> HOLD tries {
        key |> WHEN {
            51966 => tries + 1
            __ => SKIP
        }
    }
    Test/assert(that: tries =/= 0 |> Bool/or(that: True), message: TEXT { never })
    tries |> Stream/filter(if: tries == 2) |> Log/info(with: [label: TEXT { tries }])
    [
        open: tries == 3
        echo: run |> WHILE {
            True => noise
            False => noise & 15
        }
        rare: noise & 1 |> WHEN {
            2 => 7
            __ => 0
        }
    ]
}
END
}

# plant SED_SCRIPT: from now on, Icarus gets the Verilog with that change.
plant() {
    mkdir -p tools
    printf '%s\n' "$1" >tools/fault.sed
    cat >tools/iverilog <<END
#!/bin/sh
for word; do
    case \$word in boon_*) ;; *.v) sed -i -E -f "$PWD/tools/fault.sed" "\$word" ;; esac
done
exec $(PATH=${PATH#"$PWD/tools:"} command -v iverilog) "\$@"
END
    chmod +x tools/iverilog
    "$BOONHW" verilog lock.bn >clean.v
    ! sed -E "$1" clean.v | cmp -s - clean.v || fail "the fault $1 changes nothing"
    export PATH=$PWD/tools:${PATH#"$PWD/tools:"} XDG_CACHE_HOME=$PWD/cache
    rm -rf cache lock-mismatch
}

test_the_default_engines_agree_and_coverage_names_what_was_missed() {
    write_design
    expect_status 0 "$BOONHW" verify lock.bn
    expect_match '^reference, native and verilator agree on 10000 ticks \(seed 1\)$' stdout
    expect_match '^coverage: 5 of 6 arms taken, [0-9]+ of [0-9]+ state bits toggled$' stdout
    expect_match 'never reached: lock.bn:17: 2 => 7' stdout
    printf 'key\n51966\n0\n' >in.csv
    expect_status 0 "$BOONHW" verify lock.bn --engines reference,native --input in.csv
    expect_match 'agree on 2 ticks' stdout
    expect_match 'never reached: lock.bn:13: True => noise' stdout
    expect_match 'never toggled: 7 of 8 bits of .tries. \(lock.bn:2\)' stdout
}

test_shards_divide_the_seeds() {
    write_design
    for shard in 1 2 3; do
        expect_status 0 "$BOONHW" verify lock.bn --engines reference,native --ticks 50 --seed 10 \
            --seeds 7 --jobs "$shard" --shard "$shard/3" --junit "$shard.xml"
        xmllint --noout "$shard.xml"
    done
    expect_equal '10 13 16 11 14 12 15' "$(sed -nE 's/.*name="seed ([0-9]+)".*/\1/p' ./?.xml | xargs)"
}

test_progress_shows_only_on_a_terminal() {
    write_design
    local words='verify lock.bn --engines reference,reference --ticks 50 --seeds 4'
    expect_status 0 script -qec "'$BOONHW' $words" /dev/null
    expect_match '\[#+ +\] [1-3] of 4 seeds' stdout
    expect_status 0 bash -c "'$BOONHW' $words"
    expect_same_file /dev/null stderr
}

test_a_failed_assertion_on_all_engines_is_agreement_with_a_note() {
    expect_status 0 "$BOONHW" verify "$ROOT/tests/cases/ticks/assertion.bn" --engines reference,icarus
    expect_match 'agree on 3 ticks' stdout
    expect_match '^note: a failed Test/assert' stderr
}

expect_mismatch() {
    plant "$1"
    expect_status 1 "$BOONHW" verify lock.bn --engines reference,icarus --ticks 2000 "${@:3}"
    expect_match "mismatch in tick [0-9]+: $2" stdout
}

test_a_mismatch_leaves_a_small_case_that_reproduces_it() {
    write_design
    expect_mismatch "s/== 8'd3/== 8'd4/" 'the output .open' --seeds 3 --clock '1 kHz' --junit out.xml
    expect_match '^  lock.bn:11: open: tries == 3$' stdout
    expect_match '^    reference  True$' stdout
    expect_match '^    icarus     False$' stdout
    expect_match 'failures="3"' out.xml
    expect_match 'stimulus.csv \(4 ticks\)' stdout
    expect_equal '0,51966,0,False' "$(sed -n 2p lock-mismatch/stimulus.csv)"
    expect_match 'var .* tries' lock-mismatch/icarus.vcd
    ! cmp -s lock-mismatch/{reference,icarus}.vcd || fail 'the waveforms are the same'
    expect_status 1 env PATH="$PATH:$BUILD" bash -c "$(sed -n 's/^  reproduce: //p' stdout)"
    expect_match 'mismatch in tick 3: the output .open' stdout
}

test_planted_faults_are_reported() {
    write_design
    expect_mismatch 's/tries \+ /tries - /' 'the register .tries'
    expect_mismatch "s/tries = 8'd0/tries = 8'd1/" 'the register .tries'
    expect_mismatch "s/echo_while_arm == 2'd1/run/" 'the output .echo'
    expect_mismatch 's/tries: /trees: /' 'the effects'
}

test_a_planted_change_that_keeps_the_behaviour_passes() {
    write_design
    plant "s/tries \+ 8'd1/tries - 8'd255/"
    expect_status 0 "$BOONHW" verify lock.bn --engines reference,icarus --ticks 2000
}

run_tests
