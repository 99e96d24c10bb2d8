#!/usr/bin/env bash
# The installed program, away from the tree that built it.
. "$(dirname "$0")/common.sh"

# does_its_job PROGRAM: with a design that needs the built-in library.
does_its_job() {
    mkdir elsewhere
    cd elsewhere
    echo 'FUNCTION dim(duty: BITS[2]) { [led: duty |> Pwm/output()] }' >dim.bn
    printf 'duty\n3\n' >in.csv
    expect_status 0 "$1" run dim.bn --input in.csv --ticks 5
    expect_equal 'led = True' "$(cat stdout)"
    expect_status 0 "$1" verilog dim.bn
    expect_match '^module dim' stdout
    expect_status 0 "$1" boards
    expect_match icebreaker stdout
}

test_install_and_uninstall() {
    (cd "$ROOT" && sh cli/package/install.sh "$BOONHW" "$OLDPWD/my prefix")
    expect_match '^\.TH BOONHW' "my prefix/share/man/man1/boonhw.1"
    bash -n "my prefix/share/bash-completion/completions/boonhw"
    (does_its_job "$PWD/my prefix/bin/boonhw")
    sh "$ROOT/cli/package/install.sh" --remove "my prefix"
    expect_equal "" "$(find "my prefix" -type f)"
}

test_the_debian_package() {
    cp "$BOONHW" .
    (cd "$ROOT" && sh cli/package/deb.sh "$OLDPWD")
    expect_match 'libgmp10' <(dpkg-deb --field boonhw_*.deb Depends)
    dpkg-deb --extract boonhw_*.deb root
    does_its_job "$PWD/root/usr/bin/boonhw"
}

test_doctor_names_what_is_missing() {
    mkdir bin
    ln -s "$(command -v yosys)" bin
    expect_status 0 env PATH="$PWD/bin" "$BOONHW" doctor
    expect_match '^found +yosys ' stdout
    expect_match '^missing +verilator ' stdout
    expect_match 'apt install .*fpga-icestorm' stdout
}

run_tests
