#!/bin/bash
# A source file gives the same result however an editor saved it, or an error that names the cause.
. "$(dirname "$0")/common.sh"

write_clean() {
    cat >clean.bn <<'END'
-- Größe ✓ 日本語
size: 3 -- allow: nothing
    |> Math/power(exponent: 2)
[
    size: size
    text: TEXT {
        naïve {size}
        b
    }
]
END
}

expect_clean_result() {
    expect_status 0 "$BOONHW" eval saved.bn
    expect_equal '{"size":9,"text":"naïve9\nb"}' "$(tr -d ' ' <stdout)"
}

test_line_ends_marks_and_spaces_change_nothing() {
    local change
    write_clean
    for change in '' 's/$/\r/' '1s/^/\xEF\xBB\xBF/' 's/    /\t/g' '1,5s/$/  \t/' \
        's/size: /size:\xC2\xA0/' '2s/$/\n\n/'; do
        sed "$change" clean.bn >saved.bn
        expect_clean_result
    done
    tr '\n' '\r' <clean.bn >saved.bn
    expect_clean_result
    head -c -1 clean.bn >saved.bn
    expect_clean_result
}

test_utf16_is_named() {
    local encoding
    write_clean
    for encoding in UTF-16 UTF-16LE UTF-16BE; do
        iconv -f UTF-8 -t "$encoding" clean.bn >saved.bn
        expect_status 1 "$BOONHW" check saved.bn
        expect_match '^saved.bn:1:1: error: .*UTF-16' stderr
    done
}

test_latin1_is_named_with_its_place() {
    printf 'a: 1\n-- Gr\xF6\xDFe\n' >saved.bn
    expect_status 1 "$BOONHW" check saved.bn
    expect_match '^saved.bn:2:6: error: the byte 0xF6 is not valid UTF-8.*Latin-1' stderr
}

test_a_binary_file_is_refused() {
    printf 'a: 1\nb\0\n' >saved.bn
    expect_status 1 "$BOONHW" check saved.bn
    expect_match '^saved.bn:2:2: error: .*zero byte' stderr
}

test_columns_count_characters_after_a_mark_and_crlf() {
    printf '\xEF\xBB\xBFa: 1\r\nb: TEXT { é } != 1\r\n' >saved.bn
    expect_status 1 "$BOONHW" check saved.bn
    expect_match '^saved.bn:2:15: error: ' stderr
    expect_no_match $'\r' stderr
}

run_tests
