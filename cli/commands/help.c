#include "cli/help/usage.h"

static const Option HELP_OPTIONS[] = {
    {"--man", NULL, "print the man page"},
    {"--bash-completion", NULL, "print the completion script for bash"},
    {0},
};

static Status run_help(Invocation *invocation)
{
    if (option_given(invocation, "--man")) {
        usage_print_man_page(invocation->arena, stdout);
    } else if (option_given(invocation, "--bash-completion")) {
        usage_print_bash_completion(invocation->arena, stdout);
    } else if (invocation->operands.count == 0) {
        usage_print_overview(stdout);
    } else {
        const Command *command =
            command_named(invocation->operands.items[0], invocation->diagnostics);
        if (command == NULL) {
            return STATUS_USAGE;
        }
        usage_print_command(invocation->arena, command, stdout);
    }
    return STATUS_OK;
}

const Command help_command = {
    .name = "help",
    .summary = "describe a command, or print the man page",
    .description = "Lists the commands, or describes one of them.\n"
                   "\n"
                   "    boonhw help run\n"
                   "    source <(boonhw help --bash-completion)\n",
    .operands = OPERANDS_OPTIONAL_COMMAND,
    .options = {HELP_OPTIONS},
    .run = run_help,
};
