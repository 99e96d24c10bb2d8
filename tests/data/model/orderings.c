// The promises of the test-bench event loop, on the model of echo.bn. Each callback adds its name
// and the ticks run so far to a log.
#include "echo_model.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static char log_text[1000];
static EchoHandle doomed;

static bool note(EchoBench *bench, void *name)
{
    size_t length = strlen(log_text);
    snprintf(log_text + length, sizeof log_text - length, "%s%d ", (const char *)name,
             (int)echo_bench_ticks(bench));
    return true;
}

static void note_failure(uint64_t tick, const char *message, void *bench)
{
    assert_int_equal(tick + 1, echo_bench_ticks(bench));
    note(bench, strstr(message, "runaway") ? "runaway" : "failure");
}

static int open_bench(void **state)
{
    log_text[0] = '\0';
    *state = echo_bench_create();
    echo_bench_set_reporter(*state, note_failure, *state);
    return 0;
}

static int close_bench(void **state)
{
    echo_bench_destroy(*state);
    return 0;
}

static void expect_run(EchoBench *bench, uint64_t ticks, EchoStatus status, const char *log)
{
    assert_int_equal(echo_bench_run(bench, ticks), status);
    assert_string_equal(log_text, log);
}

static void test_equal_deadlines_fire_in_the_order_set(void **state)
{
    echo_bench_timeout(*state, 4, note, "a");
    echo_bench_interval(*state, 2, note, "b");
    echo_bench_run(*state, 1);
    echo_bench_timeout(*state, 3, note, "c");
    echo_bench_timeout(*state, UINT64_MAX, note, "never");
    expect_run(*state, 5, ECHO_OK, "b2 a4 b4 c4 b6 ");
}

static bool again_at_once(EchoBench *bench, void *name)
{
    return echo_bench_timeout(bench, 0, again_at_once, name) != 0 && note(bench, name);
}

static void test_a_zero_delay_is_the_next_tick(void **state)
{
    echo_bench_timeout(*state, 0, again_at_once, "t");
    echo_bench_interval(*state, 0, note, "i");
    expect_run(*state, 3, ECHO_OK, "t1 i1 i2 t2 i3 t3 ");
}

static bool cancel_doomed(EchoBench *bench, void *name)
{
    return echo_bench_cancel(bench, doomed) && note(bench, name);
}

static void test_cancelling_stops_a_timer_that_is_due(void **state)
{
    EchoHandle spent = echo_bench_timeout(*state, 2, cancel_doomed, "a");
    doomed = echo_bench_interval(*state, 1, note, "b");
    expect_run(*state, 4, ECHO_OK, "b1 a2 ");
    assert_false(echo_bench_cancel(*state, doomed));
    assert_false(echo_bench_cancel(*state, spent));
    assert_false(echo_bench_cancel(*state, 0));
}

static void test_an_interval_can_cancel_itself(void **state)
{
    doomed = echo_bench_interval(*state, 2, cancel_doomed, "a");
    expect_run(*state, 6, ECHO_OK, "a2 ");
}

static bool note_effect(EchoBench *bench, const EchoEffect *effect, void *context)
{
    (void)context;
    return echo_bench_outputs(bench)->shown == 7 && note(bench, (void *)effect->text);
}

static void test_effects_come_before_changes_and_those_before_timers(void **state)
{
    echo_bench_timeout(*state, 1, note, "timer");
    echo_bench_on_change(*state, ECHO_OUTPUT_SHOWN, note, "change");
    echo_bench_on_change(*state, ECHO_OUTPUT_IS_LARGE, note, "never");
    echo_bench_on_effect(*state, note_effect, NULL);
    echo_bench_inputs(*state)->value = 7;
    expect_run(*state, 2, ECHO_OK, "x1 y1 change1 timer1 x2 y2 ");
}

static bool queue_one(EchoBench *bench, void *name)
{
    echo_bench_microtask(bench, note, "third");
    return note(bench, name);
}

static bool queue_two(EchoBench *bench, void *name)
{
    echo_bench_microtask(bench, queue_one, "first");
    echo_bench_microtask(bench, note, "second");
    return note(bench, name);
}

static void test_microtasks_drain_between_callbacks(void **state)
{
    echo_bench_microtask(*state, note, "early");
    echo_bench_timeout(*state, 1, queue_two, "a");
    echo_bench_timeout(*state, 1, note, "b");
    expect_run(*state, 1, ECHO_OK, "early0 a1 first1 second1 third1 b1 ");
}

static bool queue_itself(EchoBench *bench, void *name)
{
    echo_bench_microtask(bench, queue_itself, name);
    return note(bench, name);
}

static void test_runaway_microtasks_are_reported(void **state)
{
    echo_bench_set_budget(*state, 2);
    echo_bench_timeout(*state, 1, queue_itself, "m");
    echo_bench_interval(*state, 1, note, "b");
    expect_run(*state, 2, ECHO_FAILED, "m1 m1 m1 runaway1 b1 b2 ");
}

static bool set_and_tick(EchoBench *bench, void *name)
{
    echo_bench_inputs(bench)->value = 60;
    return echo_bench_run(bench, 1) == ECHO_OK && echo_bench_outputs(bench)->shown == 0 &&
           note(bench, name);
}

static void test_what_a_callback_asks_for_applies_to_the_next_tick(void **state)
{
    echo_bench_on_change(*state, ECHO_OUTPUT_IS_LARGE, note, "large");
    echo_bench_timeout(*state, 1, set_and_tick, "a");
    echo_bench_timeout(*state, 1, set_and_tick, "b");
    expect_run(*state, 1, ECHO_OK, "a1 b1 large2 ");
    assert_int_equal(echo_bench_ticks(*state), 3);
}

static bool listen_too(EchoBench *bench, void *name)
{
    return echo_bench_on_change(bench, ECHO_OUTPUT_SHOWN, note, "late") != 0 && note(bench, name);
}

static void test_a_new_listener_starts_with_the_next_tick(void **state)
{
    echo_bench_on_change(*state, ECHO_OUTPUT_IS_LARGE, listen_too, "a");
    echo_bench_inputs(*state)->value = 60;
    expect_run(*state, 2, ECHO_OK, "a1 ");
    echo_bench_inputs(*state)->value = 61;
    expect_run(*state, 1, ECHO_OK, "a1 late3 ");
}

static bool refuse(EchoBench *bench, void *name)
{
    return !note(bench, name);
}

static void test_a_failure_is_reported_and_the_rest_run(void **state)
{
    echo_bench_timeout(*state, 1, refuse, "a");
    echo_bench_interval(*state, 1, note, "b");
    expect_run(*state, 2, ECHO_FAILED, "a1 failure1 b1 b2 ");
    expect_run(*state, 1, ECHO_OK, "a1 failure1 b1 b2 b3 ");
}

static bool tick_and_stop(EchoBench *bench, void *name)
{
    echo_bench_run(bench, 1);
    echo_bench_stop(bench);
    return note(bench, name);
}

static void test_a_requested_tick_outlasts_the_end_of_a_run(void **state)
{
    echo_bench_timeout(*state, 1, tick_and_stop, "a");
    expect_run(*state, 100, ECHO_OK, "a1 ");
    assert_int_equal(echo_bench_ticks(*state), 2);

    echo_bench_inputs(*state)->value = 99;
    echo_bench_timeout(*state, 1, tick_and_stop, "b");
    expect_run(*state, 100, ECHO_FINISHED, "a1 b3 ");
    echo_bench_inputs(*state)->value = 13;
    expect_run(*state, 0, ECHO_FAILED, "a1 b3 failure4 ");
}

#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, open_bench, close_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(test_equal_deadlines_fire_in_the_order_set),
        BENCH_TEST(test_a_zero_delay_is_the_next_tick),
        BENCH_TEST(test_cancelling_stops_a_timer_that_is_due),
        BENCH_TEST(test_an_interval_can_cancel_itself),
        BENCH_TEST(test_effects_come_before_changes_and_those_before_timers),
        BENCH_TEST(test_microtasks_drain_between_callbacks),
        BENCH_TEST(test_runaway_microtasks_are_reported),
        BENCH_TEST(test_what_a_callback_asks_for_applies_to_the_next_tick),
        BENCH_TEST(test_a_new_listener_starts_with_the_next_tick),
        BENCH_TEST(test_a_failure_is_reported_and_the_rest_run),
        BENCH_TEST(test_a_requested_tick_outlasts_the_end_of_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
