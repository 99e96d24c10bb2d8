// The parts of a live run that need no thread and no terminal: pacing, queues and the serial line.
#include "sim/live/pacer.h"
#include "sim/live/queue.h"
#include "sim/live/serial.h"

#include <setjmp.h>

#include <cmocka.h>

static void the_pacer_makes_up_a_short_stall(void **unused)
{
    (void)unused;
    Pacer pacer = {.ticks_per_second = 1000, .most_catch_up = 0.25};
    pacer_start(&pacer, 40, 7.0);
    assert_int_equal(pacer_due(&pacer, 40, 7.0), 40);
    assert_int_equal(pacer_due(&pacer, 40, 7.125), 165);
    assert_true(pacer.dropped == 0);
}

static void the_pacer_drops_the_rest_of_a_long_stall(void **unused)
{
    (void)unused;
    Pacer pacer = {.ticks_per_second = 1000, .most_catch_up = 0.25};
    pacer_start(&pacer, 0, 0.0);
    assert_int_equal(pacer_due(&pacer, 99, 3600.0), 350);
    assert_true(pacer.dropped > 3599.6 && pacer.dropped < 3599.7);
    assert_int_equal(pacer_due(&pacer, 350, 3600.125), 475);
}

static void a_slow_clock_is_no_stall(void **unused)
{
    (void)unused;
    Pacer pacer = {.ticks_per_second = 0.5, .most_catch_up = 0};
    pacer_start(&pacer, 0, 0.0);
    assert_int_equal(pacer_due(&pacer, 0, 1.9), 0);
    assert_int_equal(pacer_due(&pacer, 0, 2.0), 1);
    assert_true(pacer.dropped == 0);
}

static void a_queue_is_bounded_and_keeps_order(void **unused)
{
    (void)unused;
    Arena *arena = arena_create();
    Queue *queue = queue_create(arena, sizeof(int), 3);
    int item = 0;
    for (int next = 0; next < 10; next++) {
        assert_true(queue_push(queue, &next));
        if (next >= 2) {
            assert_false(queue_push(queue, &next));
            assert_true(queue_pop(queue, &item));
            assert_int_equal(item, next - 2);
        }
    }
    queue_replace(queue, &(int){42});
    assert_true(queue_pop(queue, &item));
    assert_int_equal(item, 42);
    assert_false(queue_pop(queue, &item));
    arena_destroy(arena);
}

static void a_byte_goes_out_lowest_bit_first(void **unused)
{
    (void)unused;
    SerialLine line = {.ticks_per_bit = 2};
    char levels[23] = {0};
    serial_send(&line, 100, 0x35);
    for (uint64_t tick = 0; tick < 22; tick++) {
        levels[tick] = serial_level(&line, 100 + tick) ? '1' : '0';
    }
    assert_string_equal(levels, "0011001100111100001111");
    assert_false(line.is_busy);
}

static void every_byte_comes_back(void **unused)
{
    (void)unused;
    SerialLine sender = {.ticks_per_bit = 12e6 / 115200};
    SerialLine receiver = {.ticks_per_bit = 104};
    uint8_t byte = 0;
    uint64_t tick = 5;
    assert_false(serial_receive(&receiver, true, 0, tick, &byte));
    for (unsigned sent = 0; sent < 256; sent++) {
        unsigned count = 0;
        serial_send(&sender, tick, (uint8_t)sent);
        for (bool level = false; sender.is_busy; level = serial_level(&sender, tick)) {
            count += serial_receive(&receiver, level, tick, serial_next_bit(&sender), &byte);
            tick = serial_next_bit(&sender);
        }
        assert_int_equal(count, 1);
        assert_int_equal(byte, sent);
    }
}

static void noise_is_no_byte(void **unused)
{
    (void)unused;
    static const uint64_t edges[] = {0, 500, 600, 602, 1000, 2000, 3000};
    SerialLine line = {.ticks_per_bit = 10};
    uint8_t byte = 0;

    // Low from power-on, then a glitch, then a break.
    for (size_t index = 0; index + 1 < COUNT_OF(edges); index++) {
        assert_false(serial_receive(&line, index % 2, edges[index], edges[index + 1], &byte));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pacer_makes_up_a_short_stall),
        cmocka_unit_test(the_pacer_drops_the_rest_of_a_long_stall),
        cmocka_unit_test(a_slow_clock_is_no_stall),
        cmocka_unit_test(a_queue_is_bounded_and_keeps_order),
        cmocka_unit_test(a_byte_goes_out_lowest_bit_first),
        cmocka_unit_test(every_byte_comes_back),
        cmocka_unit_test(noise_is_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
