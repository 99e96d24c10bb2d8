#!/bin/bash
# The built-in functions at compile time, through `eval`. tests/cases/builtins has them at run time.
. "$(dirname "$0")/common.sh"

# Reads lines of the form `EXPRESSION ==> JSON`.
expect_values() {
    local line
    while IFS= read -r line; do
        echo "${line% ==> *}" >value.bn
        expect_status 0 "$BOONHW" eval value.bn
        expect_equal "${line% ==> *} ==> $(tr -d ' ' <<<"${line#* ==> }")" \
            "${line% ==> *} ==> $(tail -n 1 stdout | tr -d ' ')"
    done
}

test_lists() {
    expect_values <<'END'
[List/range(from: -1, to: 2), List/range(from: 1, to: 0)] ==> [[-1, 0, 1, 2], []]
e: LIST {}, [n: e |> List/count, y: e |> List/is_empty, f: e |> List/is_not_empty] ==> {"n": 0, "y": true, "f": false}
e: LIST {}, [e |> List/sum, e |> List/fold(init: 7, x, a: x), e |> List/get(index: 1)] ==> [0, 7, 0]
e: LIST {}, [e |> List/any(x, if: x), e |> List/every(x, if: x), e |> List/all(x, if: x)] ==> [false, true, true]
LIST {} |> List/reverse |> List/drop(count: 1) |> List/flatten |> List/map(x, new: x) ==> []
LIST {} |> List/append(item: [a: 1]) |> List/append(item: [a: 0.5]) ==> [{"a": 1}, {"a": 0.5}]
[[n: 1, on: True], [n: 2, on: False]] |> List/retain(x, if: x.on) |> List/map(x, new: x.n) ==> [1]
l: [1, 2, 3], [l |> List/take(count: 9), l |> List/drop(count: 9), l |> List/take(count: 0)] ==> [[1, 2, 3], [], []]
l: [5, 6], [l |> List/get(index: 0), l |> List/get(index: 2), l |> List/get(index: -1)] ==> [0, 6, 0]
l: [5, 6], [l |> List/set(index: 1, value: 7), l |> List/set(index: 3, value: 7)] ==> [[7, 6], [5, 6]]
[A, B] |> List/zip(with: [1, 2, 3]) ==> [{"first": "A", "second": 1}, {"first": "B", "second": 2}]
l: [1] |> List/append(2) |> List/append(3) |> List/drop(0), [l |> List/append(4), l |> List/append(5)] ==> [[1, 2, 3, 4], [1, 2, 3, 5]]
l: [1] |> List/append(2), [l |> List/append(3), l |> List/append(4), l] ==> [[1, 2, 3], [1, 2, 4], [1, 2]]
List/range(1, 30000) |> List/fold(init: LIST {}, i, l: l |> List/append(i)) |> List/sum ==> 450015000
[TEXT { a }] |> List/enumerate ==> [{"index": 1, "item": "a"}]
[1, 2] |> List/chain(x, initial_state: 9, s, iteration: [output_value: s, next_state: x]) ==> {"values": [9, 1], "final_state": 2}
[[0.5, 0.25] |> List/sum, [1, 2] |> List/latest, [True, False] |> List/to_s_bits] ==> [0.75, 2, -2]
END
}

test_math() {
    expect_values <<'END'
[2.5, -2.5, 2.4, -0.4] |> List/map(x, new: x |> Math/round) ==> [3, -3, 2, 0]
[2.5, -2.5, 3] |> List/map(x, new: [x |> Math/floor, x |> Math/ceil]) ==> [[2, 3], [-3, -2], [3, 3]]
[0, 1, 2, 255, 256] |> List/map(x, new: x |> Math/bits_for) ==> [1, 1, 2, 8, 9]
[Math/power(2, 40), Math/power(2, -2), Math/power(-3, 3), Math/power(0, 0), Math/power(4, 0.5)] ==> [1099511627776, 0.25, -27, 1, 2]
[Math/min(0.5, 2), Math/max(0.5, 2), Math/modulo(-7, 3)] ==> [0.5, 2, -1]
[Math/sqrt(2.25), Math/log2(Math/power(2, 2000)), Math/log2(0.125)] ==> [1.5, 2000, -3]
(Math/sqrt(2) - 1) * 0x1_0000_0000 |> Math/floor ==> 1779033703
pi: 4 * Math/atan(1), [Math/sin(pi / 6), Math/cos(pi)] |> List/map(x, new: x * 1000 |> Math/round) ==> [500, -1000]
END
}

test_text() {
    expect_values <<'END'
[TEXT {   a b   } |> Text/trim, Text/space, Text/empty(), TEXT { naïve }] |> List/map(t, new: t |> Text/length) ==> [3, 1, 0, 5]
[Text/empty |> Text/is_empty, Text/space |> Text/is_empty, Text/space |> Text/is_not_empty] ==> [true, false, true]
TEXT { Aé{Text/newline} } |> Text/to_bytes ==> [65, 195, 169, 10]
END
}

test_bits_and_bool() {
    expect_values <<'END'
[u: Bits/u_ones(width: 3), s: Bits/s_ones(width: 3), z: Bits/u_zeros(3), y: Bits/s_zeros(3)] ==> {"u": 7, "s": -1, "z": 0, "y": 0}
[u: Bits/u_from_number(value: -1, width: 40), s: Bits/s_from_number(value: 200, width: 8)] ==> {"u": 1099511627775, "s": -56}
(Bits/u_ones(width: 40) |> Bits/to_number) + 1 ==> 1099511627776
BITS[3] { 2u110 } |> Bits/to_bool_list ==> [true, true, false]
False |> Bool/select(then: 1, else: 0.5) ==> 0.5
END
}

run_tests
