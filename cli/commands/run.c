#include "cli/shared/running.h"

static Status run_run(Invocation *invocation)
{
    RunReport report;
    return run_as_invoked(invocation, NULL, &report);
}

const Command run_command = {
    .name = "run",
    .summary = "simulate a design",
    .description =
        "Simulates the design. Prints each effect as `TICK info: text`, and then, unless there is\n"
        "a --trace, each output as of the last tick. A failed assertion gives status 1.\n"
        "\n"
        "Without --ticks or --for, the run lasts to the last row of --input, to Test/finish, or\n"
        "until nothing more can happen. A design that never rests is stopped after 1,000,000\n"
        "ticks (1,000,000,000 if it has a Test/finish), plus the time that its timers need.\n"
        "\n"
        "    boonhw run counter.bn --input in.csv --trace out.csv\n"
        "    boonhw run blinky.bn --for 2s --wave blinky.fst\n",
    .operands = OPERANDS_ONE_FILE,
    .compiles = true,
    .options = {LENGTH_OPTIONS, STIMULUS_OPTIONS, RECORD_OPTIONS, WAVE_OPTIONS},
    .run = run_run,
};
