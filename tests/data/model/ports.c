// Values of every type go through the model of timer.bn and come out right.
#include "timer_model.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include <cmocka.h>

static TimerOutputs outputs_for(TimerInputs inputs)
{
    TimerOutputs outputs;
    TimerModel *model = timer_model_create();
    assert_int_equal(timer_model_tick(model, &inputs, &outputs), TIMER_OK);
    timer_model_destroy(model);
    return outputs;
}

static void test_integers_keep_their_signs_and_widths(void **state)
{
    (void)state;
    TimerOutputs outputs =
        outputs_for((TimerInputs){.int_ = -7, .errno_ = INT32_MIN, .bus_data = UINT64_MAX - 1});
    assert_true(outputs.double_ == -14);
    assert_int_equal(outputs.unix_, INT32_MAX);
    assert_int_equal(outputs.bus_data, 1);
}

static void test_wide_values_are_lowest_word_first(void **state)
{
    (void)state;
    TimerOutputs outputs = outputs_for((TimerInputs){.stdin_ = {3, 1, 0}});
    assert_memory_equal(outputs.wide, ((uint64_t[]){9, 6, 1}), sizeof outputs.wide);
}

static void test_tags_carry_their_payloads(void **state)
{
    (void)state;
    TimerInputs inputs = {.effect = {TIMER_EFFECT_LOAD, .load = {.class_ = 5, .tag = -2}}};
    TimerOutputs outputs = outputs_for(inputs);
    assert_int_equal(outputs.output_.tag, TIMER_OUTPUT_TAG);
    assert_int_equal(outputs.output_.tag_.items[0], 5);
    assert_int_equal(outputs.output_.tag_.items[1], 10);
    assert_true(outputs.output_.tag_.tag == -2);

    inputs.effect.tag = TIMER_EFFECT_INFO_;
    assert_int_equal(outputs_for(inputs).output_.tag, TIMER_OUTPUT_EOF);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_integers_keep_their_signs_and_widths),
        cmocka_unit_test(test_wide_values_are_lowest_word_first),
        cmocka_unit_test(test_tags_carry_their_payloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
