#!/usr/bin/env bash
# `boonhw test`: that it fails what it should, and says why.
# shellcheck source=tests/suites/common.sh
. "$(dirname "$0")/common.sh"

# write_case LINE...: a design that doubles its input, with these expectations.
write_case() {
    printf '%s\n' 'FUNCTION twice(a: BITS[8]) {' '    a |> Stream/filter(if: a == 9) |> Log/info()' \
        '    Test/assert(that: a =/= 99, message: TEXT { <&"> })' '    a + a' '}' "$@" >twice.bn
}

expect_failure() {
    expect_status 1 "$BOONHW" test twice.bn
    expect_match "$1" stdout
    expect_match '^0 passed, 1 failed$' stdout
}

test_expectations_that_hold() {
    write_case '-- flags: --top "twice" --clock 1kHz' '-- in a: 1*2 9 0x10' '-- out out: 2 . 18 32*3' \
        '-- log: 2 info: 9'
    sed -i 's/$/\r/' twice.bn
    expect_status 0 "$BOONHW" test . --engine reference,native
    expect_equal '2 passed, 0 failed' "$(cat stdout)"
}

test_a_difference_is_a_table() {
    write_case '-- in a: 1 2 50' '-- out out: 2 . 10 100'
    expect_status 1 "$BOONHW" test twice.bn
    expect_same_file - stdout <<'END'
FAIL twice.bn
    twice.bn:7: `out` in tick 2: wanted 10, got 100
      tick    0  1    2    3
      a       1  2   50   50
      wanted  2  .   10  100
      actual  2  4  100  100
                      ^
0 passed, 1 failed
END
}

test_each_kind_of_expectation_can_fail() {
    write_case '-- in a: 9' '-- out out: 18'
    expect_failure 'actual  0 info: 9'
    write_case '-- out out: 0' '-- log: 0 info: 9'
    expect_failure 'wanted  0 info: 9'
    write_case '-- out out: 0' '-- exit: 1'
    expect_failure 'no assertion failed'
    write_case '-- in a: 99' '-- out out: . .' '-- exit: 1' '-- log: 0 failed: <&">'
    expect_failure 'the run had ended'
    write_case '-- error 4: width'
    expect_failure 'wanted an error at line 4'
    write_case '-- warning 4: width'
    expect_failure 'wanted a warning at line 4'
    write_case '-- in a: 1'
    expect_failure 'expects nothing'
    write_case '-- out otu: 1'
    expect_failure 'did you mean .out'
    write_case '-- in a: 1 300' '-- out out: 2'
    expect_failure 'twice.bn:6:12: error: .300. does not fit'
    write_case '-- out out: 0*x'
    expect_failure 'count of ticks'
    write_case '-- out out: 0' '-- flags: --clok 1'
    expect_failure 'did you mean .--clock'
}

test_an_expected_error_is_matched_on_its_words_and_not_the_source() {
    printf 'special: nothing\n-- error 1: NOTHING|x\n' >twice.bn
    expect_status 0 "$BOONHW" test twice.bn
    printf 'special: nothing\n-- error 1: (?s)(?=.*nothing)(?=.*\\^)(?!x)\n' >twice.bn
    expect_status 0 "$BOONHW" test twice.bn
    for pattern in 'special: n' '(?=.*nothing)(?=.*absent)' '(?!.*)'; do
        printf 'special: nothing\n-- error 1: %s\n' "$pattern" >twice.bn
        expect_failure 'its text is otherwise'
    done
    printf 'special: nothing\n-- error 1: (nothing\n' >twice.bn
    expect_failure 'malformed'
}

test_functions_and_junit() {
    mkdir 'a<b'
    cat >$'a<b/Checks\x01\xff.bn' <<'END'
FUNCTION test_true() { 1 + 1 == 2 }
FUNCTION test_finishes() { Duration[seconds: 60] |> Timer/timeout() |> Test/finish() }
FUNCTION test_false() { 1 + 1 == 3 }
FUNCTION test_asserts() { Test/assert(that: (3 |> Stream/pulses()) < 2, message: TEXT { <é&> }) }
FUNCTION test_stalls() { 0 |> Stream/pulses() |> Test/finish() }
END
    echo 'a: 1' >'a<b/plain.bn'
    expect_status 1 "$BOONHW" test . --junit results.xml --jobs 3
    expect_match '^2 passed, 3 failed$' stdout
    expect_match 'result is False' stdout
    expect_match '3 failed: <é&>' stdout
    expect_match 'did not reach Test/finish' stdout
    expect_match '^no tests in .*plain.bn' stdout
    xmllint --noout results.xml
    expect_equal 'test_false' "$(xmllint --xpath 'string(//testcase[failure]/@name)' results.xml)"
    expect_match 'tests="5" failures="3"' results.xml
}

test_finding_no_tests_is_a_failure() {
    expect_status 1 "$BOONHW" test .
    expect_status 1 "$BOONHW" test missing.bn
}

run_tests
