#include "cli/command.h"

static Status run_check(Invocation *invocation)
{
    return invocation_compile(invocation) != NULL ? STATUS_OK : STATUS_FAILED;
}

const Command check_command = {
    .name = "check",
    .summary = "report a design's errors and warnings",
    .description = "Compiles the design and prints its errors and warnings. It writes no file.\n"
                   "\n"
                   "    boonhw check counter.bn --warnings-as-errors\n",
    .operands = OPERANDS_ONE_FILE,
    .compiles = true,
    .run = run_check,
};
