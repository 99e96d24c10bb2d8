// A cmocka bench for doorbell.bn, first tick by tick and then with the event loop. Run it: `make`.
#include "doorbell_model.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void test_a_press_rings_from_the_next_tick(void **state)
{
    (void)state;
    DoorbellModel *model = doorbell_model_create();
    DoorbellInputs inputs = {.button = true};
    DoorbellOutputs outputs;

    doorbell_model_tick(model, &inputs, &outputs);
    assert_int_equal(outputs.bell, DOORBELL_BELL_QUIET);
    doorbell_model_tick(model, &inputs, &outputs);
    assert_int_equal(outputs.bell, DOORBELL_BELL_RINGING);
    assert_int_equal(outputs.presses, 1);
    doorbell_model_destroy(model);
}

typedef struct {
    uint64_t ringing_since;
    int rings;
    int messages;
} Notes;

static bool release(DoorbellBench *bench, void *context)
{
    (void)context;
    doorbell_bench_inputs(bench)->button = false;
    return true;
}

static bool press(DoorbellBench *bench, void *context)
{
    doorbell_bench_inputs(bench)->button = true;
    return doorbell_bench_timeout(bench, 2, release, context) != 0;
}

static bool time_the_bell(DoorbellBench *bench, void *context)
{
    Notes *notes = context;
    if (doorbell_bench_outputs(bench)->bell == DOORBELL_BELL_RINGING) {
        notes->ringing_since = doorbell_bench_ticks(bench);
        return true;
    }
    notes->rings++;
    return doorbell_bench_ticks(bench) - notes->ringing_since == 5;
}

static bool count_message(DoorbellBench *bench, const DoorbellEffect *effect, void *context)
{
    (void)bench;
    ((Notes *)context)->messages++;
    return strncmp(effect->text, "ring ", strlen("ring ")) == 0;
}

static void test_every_press_rings_for_five_ticks(void **state)
{
    (void)state;
    Notes notes = {0};
    DoorbellBench *bench = doorbell_bench_create();
    doorbell_bench_interval(bench, 20, press, NULL);
    doorbell_bench_on_change(bench, DOORBELL_OUTPUT_BELL, time_the_bell, &notes);
    doorbell_bench_on_effect(bench, count_message, &notes);

    assert_int_equal(doorbell_bench_run(bench, 70), DOORBELL_OK);
    assert_int_equal(notes.rings, 3);
    assert_int_equal(notes.messages, 3);
    assert_int_equal(doorbell_bench_outputs(bench)->presses, 3);
    doorbell_bench_destroy(bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_press_rings_from_the_next_tick),
        cmocka_unit_test(test_every_press_rings_for_five_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
