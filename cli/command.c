#include "cli/command.h"

#include "compiler/base/text.h"

#define COMMAND(name) extern const Command name##_command;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &name##_command,
const Command *const all_commands[] = {
#include "commands.inc"
    NULL,
};
#undef COMMAND

const Command *command_named(const char *name, Diagnostics *diagnostics)
{
    TextList names = {0};
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        if (text_equal((*command)->name, name)) {
            return *command;
        }
        VECTOR_PUSH(diagnostics->arena, &names, (*command)->name);
    }
    Diagnostic *error = report_failure(diagnostics, STATUS_USAGE, "there is no command `%s`", name);
    const char *nearest = text_nearest(name, names.items, names.count);
    if (nearest != NULL) {
        diagnostic_hint(error, "did you mean `%s`?", nearest);
    } else if (text_ends_with(name, ".bn")) {
        diagnostic_hint(error, "put a command first, as in `boonhw run %s`", name);
    } else {
        diagnostic_hint(error, "`boonhw --help` lists the commands");
    }
    return NULL;
}
