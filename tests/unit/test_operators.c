// Every operator on every pair of values at widths 1 to 4, signed and not, against results that
// are worked out here in plain C: at run time, with either operand constant, and folded.
#include "tests/support/trial.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    WIDEST = 4,
    PAIR_COUNT = 1 << (2 * WIDEST),
    VARYING = -1,
};

typedef struct {
    int width;
    bool is_signed;
    int a; // as their type reads them
    int b;
    int ua; // as unsigned
    int ub;
    int sa; // as signed
    int sb;
} Operands;

typedef enum {
    GIVES_SAME,
    GIVES_BOOL,
    GIVES_NUMBER,
    GIVES_ONE_MORE,
    GIVES_DOUBLE,
} Gives;

static int power(int exponent)
{
    return 1 << exponent;
}

static int floor_divide(int value, int divisor)
{
    return (value - (value < 0 ? divisor - 1 : 0)) / divisor;
}

static int saturate(Operands x, int value)
{
    int least = x.is_signed ? -power(x.width - 1) : 0;
    int most = least + power(x.width) - 1;
    return value < least ? least : (value > most ? most : value);
}

static int rotate(Operands x, int leftward_steps)
{
    int value = x.ua;
    for (int step = 0; step < leftward_steps; step++) {
        value = value * 2 % power(x.width) + value / power(x.width - 1);
    }
    return value;
}

static int reverse(Operands x)
{
    int value = 0;
    for (int bit = 0; bit < x.width; bit++) {
        value = value * 2 + x.ua / power(bit) % 2;
    }
    return value;
}

static int ones(int value)
{
    return value == 0 ? 0 : value % 2 + ones(value / 2);
}

static int length(int value)
{
    return value == 0 ? 0 : 1 + length(value / 2);
}

// In the source, `a` and `b` are the operands, `p` and `q` their lowest bits, and `w` their width.
// clang-format off
#define OPERATORS(X) \
    X(plus, "a + b", SAME, x.a + x.b) \
    X(minus, "a - b", SAME, x.a - x.b) \
    X(times, "a * b", SAME, x.a * x.b) \
    X(over, "a / b", SAME, x.b == 0 ? -1 : x.a / x.b) \
    X(remainder, "a % b", SAME, x.b == 0 ? x.a : x.a % x.b) \
    X(negative, "-a", SAME, -x.a) \
    X(same, "a == b", BOOL, x.a == x.b) \
    X(differs, "a =/= b", BOOL, x.a != x.b) \
    X(below, "a < b", BOOL, x.a < x.b) \
    X(at_most, "a <= b", BOOL, x.a <= x.b) \
    X(above, "a > b", BOOL, x.a > x.b) \
    X(at_least, "a >= b", BOOL, x.a >= x.b) \
    X(both, "a & b", SAME, x.a & x.b) \
    X(either, "a | b", SAME, x.a | x.b) \
    X(exclusive, "a ^ b", SAME, x.a ^ x.b) \
    X(inverse, "~a", SAME, ~x.a) \
    X(up, "a << b", SAME, x.ua * power(x.ub)) \
    X(down, "a >> b", SAME, floor_divide(x.a, power(x.ub))) \
    X(least, "a |> Math/min(b: b)", SAME, x.a < x.b ? x.a : x.b) \
    X(most, "a |> Math/max(b: b)", SAME, x.a > x.b ? x.a : x.b) \
    X(and, "a |> Bits/and(b)", SAME, x.a & x.b) \
    X(or, "a |> Bits/or(b)", SAME, x.a | x.b) \
    X(xor, "a |> Bits/xor(b)", SAME, x.a ^ x.b) \
    X(not, "a |> Bits/not()", SAME, ~x.a) \
    X(nand, "a |> Bits/nand(b)", SAME, ~(x.a & x.b)) \
    X(nor, "a |> Bits/nor(b)", SAME, ~(x.a | x.b)) \
    X(add, "a |> Bits/add(b)", SAME, x.a + x.b) \
    X(subtract, "a |> Bits/subtract(b)", SAME, x.a - x.b) \
    X(multiply, "a |> Bits/multiply(b)", SAME, x.a * x.b) \
    X(increment, "a |> Bits/increment()", SAME, x.a + 1) \
    X(decrement, "a |> Bits/decrement()", SAME, x.a - 1) \
    X(negate, "a |> Bits/negate()", SAME, -x.a) \
    X(add_wrapping, "a |> Bits/add_wrapping(b)", SAME, x.a + x.b) \
    X(add_saturating, "a |> Bits/add_saturating(b)", SAME, saturate(x, x.a + x.b)) \
    X(subtract_saturating, "a |> Bits/subtract_saturating(b)", SAME, saturate(x, x.a - x.b)) \
    X(add_widening, "a |> Bits/add_widening(b)", ONE_MORE, x.a + x.b) \
    X(multiply_widening, "a |> Bits/multiply_widening(b)", DOUBLE, x.a * x.b) \
    X(equal, "a |> Bits/equal(b)", BOOL, x.a == x.b) \
    X(not_equal, "a |> Bits/not_equal(b)", BOOL, x.a != x.b) \
    X(less, "a |> Bits/less_than(b)", BOOL, x.ua < x.ub) \
    X(less_equal, "a |> Bits/less_equal(b)", BOOL, x.ua <= x.ub) \
    X(greater, "a |> Bits/greater_than(b)", BOOL, x.ua > x.ub) \
    X(greater_equal, "a |> Bits/greater_equal(b)", BOOL, x.ua >= x.ub) \
    X(less_signed, "a |> Bits/less_than_signed(b)", BOOL, x.sa < x.sb) \
    X(less_equal_signed, "a |> Bits/less_equal_signed(b)", BOOL, x.sa <= x.sb) \
    X(greater_signed, "a |> Bits/greater_than_signed(b)", BOOL, x.sa > x.sb) \
    X(greater_equal_signed, "a |> Bits/greater_equal_signed(b)", BOOL, x.sa >= x.sb) \
    X(shift_left, "a |> Bits/shift_left(by: b)", SAME, x.ua * power(x.ub)) \
    X(shift_right, "a |> Bits/shift_right(by: b)", SAME, x.ua / power(x.ub)) \
    X(shift_sign, "a |> Bits/shift_right_arithmetic(by: b)", SAME, \
      floor_divide(x.sa, power(x.ub))) \
    X(rotate_left, "a |> Bits/rotate_left(by: b)", SAME, rotate(x, x.ub)) \
    X(rotate_right, "a |> Bits/rotate_right(by: b)", SAME, rotate(x, x.ub * (x.width - 1))) \
    X(get, "a |> Bits/get(index: b)", BOOL, x.ua / power(x.ub) % 2) \
    X(set, "a |> Bits/set(index: b, value: True)", SAME, x.ua | power(x.ub)) \
    X(clear, "a |> Bits/set(index: b, value: False)", SAME, x.ua & ~power(x.ub)) \
    X(top, "a[w - 1:w - 1] |> Bits/to_bool()", BOOL, x.sa < 0) \
    X(set_slice, "a |> Bits/set_slice(high: 0, low: 0, value: b[0:0])", SAME, \
      x.ua - x.ua % 2 + x.ub % 2) \
    X(joined, "BITS[__] { a, b }", DOUBLE, x.ua * power(x.width) + x.ub) \
    X(replicate, "a |> Bits/replicate(times: 2)", DOUBLE, x.ua * power(x.width) + x.ua) \
    X(reversed, "a |> Bits/reverse()", SAME, reverse(x)) \
    X(zero_extend, "a |> Bits/zero_extend(to: 2 * w)", DOUBLE, x.ua) \
    X(sign_extend, "a |> Bits/sign_extend(to: 2 * w)", DOUBLE, x.sa) \
    X(truncate, "BITS[__] { a, b } |> Bits/truncate(to: w)", SAME, x.b) \
    X(as_signed, "a |> Bits/as_signed() |> Bits/to_number()", NUMBER, x.sa) \
    X(as_unsigned, "a |> Bits/as_unsigned() |> Bits/to_number()", NUMBER, x.ua) \
    X(reduce_and, "a |> Bits/reduce_and()", BOOL, x.sa == -1) \
    X(reduce_or, "a |> Bits/reduce_or()", BOOL, x.a != 0) \
    X(reduce_xor, "a |> Bits/reduce_xor()", BOOL, ones(x.ua) % 2) \
    X(is_zero, "a |> Bits/is_zero()", BOOL, x.a == 0) \
    X(to_bool, "a |> Bits/to_bool()", BOOL, x.a != 0) \
    X(count_ones, "a |> Bits/count_ones()", NUMBER, ones(x.ua)) \
    X(leading_zeros, "a |> Bits/leading_zeros()", NUMBER, x.width - length(x.ua)) \
    X(to_number, "a |> Bits/to_number()", NUMBER, x.a) \
    X(from_number, "Bits/s_from_number(value: a |> Bits/to_number(), width: 2 * w)", DOUBLE, x.a) \
    X(bool_not, "p |> Bool/not()", BOOL, x.ua % 2 == 0) \
    X(bool_and, "p |> Bool/and(that: q)", BOOL, x.ua % 2 + x.ub % 2 == 2) \
    X(bool_or, "p |> Bool/or(that: q)", BOOL, x.ua % 2 + x.ub % 2 > 0) \
    X(bool_xor, "p |> Bool/xor(that: q)", BOOL, x.ua % 2 != x.ub % 2) \
    X(bool_nand, "p |> Bool/nand(that: q)", BOOL, x.ua % 2 + x.ub % 2 < 2) \
    X(bool_nor, "p |> Bool/nor(that: q)", BOOL, x.ua % 2 + x.ub % 2 == 0) \
    X(select, "p |> Bool/select(then: a, else: b)", SAME, x.ua % 2 == 1 ? x.a : x.b)
// clang-format on

#define DEFINE_RESULT(name, source, gives, value)                                                  \
    static int result_of_##name(Operands x)                                                        \
    {                                                                                              \
        return value;                                                                              \
    }
OPERATORS(DEFINE_RESULT)

typedef struct {
    const char *source;
    Gives gives;
    int (*result)(Operands x);
} Operator;

#define LIST_OPERATOR(name, source, gives, value) {source, GIVES_##gives, result_of_##name},
static const Operator ALL[] = {OPERATORS(LIST_OPERATOR)};

// One call of a function that applies every operator. An operand that is VARYING counts through
// its values as the ticks go by.
typedef struct {
    int width;
    bool is_signed;
    int a;
    int b;
} Call;

typedef struct {
    Arena *arena;
    VECTOR(Call) calls;
    bool hides_constants; // in registers, so that the optimizer folds them, not elaboration
} Bench;

static Operands operands_at(const Call *call, int tick)
{
    int size = power(call->width);
    Operands x = {.width = call->width, .is_signed = call->is_signed};
    x.ua = call->a != VARYING ? call->a : tick % size;
    x.ub = call->b != VARYING ? call->b : (tick + tick / power(WIDEST)) % size;
    x.sa = x.ua < size / 2 ? x.ua : x.ua - size;
    x.sb = x.ub < size / 2 ? x.ub : x.ub - size;
    x.a = call->is_signed ? x.sa : x.ua;
    x.b = call->is_signed ? x.sb : x.ub;
    return x;
}

static void append_operand(TextBuffer *text, const Bench *bench, const Call *call, int value,
                           const char *input)
{
    if (value == VARYING) {
        text_format(text, "%s[%d:0]%s", input, call->width - 1,
                    call->is_signed ? " |> Bits/as_signed()" : "");
    } else {
        text_format(text, "BITS[%d] { 16%c%X }%s", call->width, call->is_signed ? 's' : 'u', value,
                    bench->hides_constants ? " |> HOLD held { SKIP }" : "");
    }
}

static const Graph *compile_bench(const Bench *bench)
{
    TextBuffer text = {.arena = bench->arena};
    text_append(&text, "FUNCTION apply(a, b, w) {\np: a[0]\nq: b[0]\n[\n");
    for (size_t index = 0; index < COUNT_OF(ALL); index++) {
        text_format(&text, "result%zu: %s\n", index, ALL[index].source);
    }
    text_append(&text, "]\n}\nFUNCTION top(x: BITS[4], y: BITS[4]) {\n[\n");
    for (size_t index = 0; index < bench->calls.count; index++) {
        const Call *call = &bench->calls.items[index];
        text_format(&text, "call%zu: apply(a: ", index);
        append_operand(&text, bench, call, call->a, "x");
        text_append(&text, ", b: ");
        append_operand(&text, bench, call, call->b, "y");
        text_format(&text, ", w: %d)\n", call->width);
    }
    text_append(&text, "]\n}\n");
    Diagnostics diagnostics = {.arena = bench->arena};
    const Graph *graph = compile_top(bench->arena, text_of(&text), NULL, &diagnostics);
    if (graph == NULL) {
        fail_msg("%s", first_error(&diagnostics));
    }
    return graph;
}

static void check_frame(const Bench *bench, const Recording *recording, int tick)
{
    const Signal *signal = recording->design->observed.signals.items;
    const uint64_t *frame = recording_frame(recording, (uint64_t)tick);
    for (size_t index = 0; index < bench->calls.count; index++) {
        Operands x = operands_at(&bench->calls.items[index], tick);
        const int widths[] = {x.width, 1, NUMBER_WIDTH, x.width + 1, 2 * x.width};
        for (const Operator *each = ALL; each < ALL + COUNT_OF(ALL); each++, signal++) {
            assert_int_equal(signal->type->width, widths[each->gives]);
            uint64_t wanted = (uint64_t)each->result(x) % (UINT64_C(1) << widths[each->gives]);
            if (frame[signal->offset] != wanted) {
                fail_msg("%s: `%s` at width %d with a = %d, b = %d gives the bits %lu, not %lu",
                         signal->name, each->source, x.width, x.a, x.b, frame[signal->offset],
                         wanted);
            }
        }
    }
}

static void check_bench(const Bench *bench, const EngineKind *kind, int tick_count)
{
    uint64_t inputs[PAIR_COUNT][2];
    for (int tick = 0; tick < tick_count; tick++) {
        Operands x = operands_at(&(Call){WIDEST, false, VARYING, VARYING}, tick);
        inputs[tick][0] = (uint64_t)x.ua;
        inputs[tick][1] = (uint64_t)x.ub;
    }
    Script script = {inputs[0], (uint64_t)tick_count};
    Diagnostics diagnostics = {.arena = bench->arena};
    Design *design = design_create(bench->arena, compile_bench(bench), NULL, &(DesignOptions){0});
    assert_int_equal(design->observed.signals.count, bench->calls.count * COUNT_OF(ALL));
    Recording *recording = recording_create(bench->arena, design, &script);
    Engine *engine = kind->open(design, &(EngineOptions){script.tick_count}, &diagnostics);
    if (engine != NULL) {
        record_in_stretches(recording, engine, &script, script.tick_count, &(Dice){0}, 0);
        engine->close(engine);
    }
    if (diagnostics.error_count > 0) {
        fail_msg("%s", first_error(&diagnostics));
    }
    assert_int_equal(recording->tick_count, tick_count);
    for (int tick = 0; tick < tick_count; tick++) {
        check_frame(bench, recording, tick);
    }
}

static void add_calls(Bench *bench, bool a_varies, bool b_varies)
{
    for (int type = 0; type < 2 * WIDEST; type++) {
        int width = type / 2 + 1;
        for (int a = a_varies ? VARYING : 0; a < (a_varies ? 0 : power(width)); a++) {
            for (int b = b_varies ? VARYING : 0; b < (b_varies ? 0 : power(width)); b++) {
                VECTOR_PUSH(bench->arena, &bench->calls, (Call){width, type % 2 == 1, a, b});
            }
        }
    }
}

static void at_run_time(void **state)
{
    Bench bench = {.arena = arena_create()};
    add_calls(&bench, true, true);
    check_bench(&bench, *state, PAIR_COUNT);
    arena_destroy(bench.arena);
}

static void with_one_constant_operand(void **state)
{
    Bench bench = {.arena = arena_create()};
    add_calls(&bench, true, false);
    add_calls(&bench, false, true);
    check_bench(&bench, *state, power(WIDEST));
    arena_destroy(bench.arena);
}

static void folded(void **state)
{
    Bench bench = {.arena = arena_create(), .hides_constants = *state != &REFERENCE_ENGINE};
    add_calls(&bench, false, false);
    check_bench(&bench, *state, 1);
    arena_destroy(bench.arena);
}

#define ON_ENGINE(test, engine)                                                                    \
    {                                                                                              \
        .name = #test " on " #engine, .test_func = (test), .initial_state = (void *)&(engine)      \
    }

int main(void)
{
    setenv("BOONHW_NATIVE", "quick", true);
    const struct CMUnitTest tests[] = {
        ON_ENGINE(folded, REFERENCE_ENGINE),
        ON_ENGINE(folded, NATIVE_ENGINE),
        ON_ENGINE(with_one_constant_operand, REFERENCE_ENGINE),
        ON_ENGINE(with_one_constant_operand, NATIVE_ENGINE),
        ON_ENGINE(at_run_time, REFERENCE_ENGINE),
        ON_ENGINE(at_run_time, NATIVE_ENGINE),
        ON_ENGINE(at_run_time, ICARUS_ENGINE),
        ON_ENGINE(at_run_time, VERILATOR_ENGINE),
        ON_ENGINE(at_run_time, GATES_ENGINE),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
