// What a command is.
//
// Each file cli/commands/NAME.c defines `const Command NAME_command`, and the build lists them.
#pragma once

#include "cli/invocation.h"

typedef enum {
    OPERANDS_NONE,
    OPERANDS_ONE_FILE,
    OPERANDS_PATHS,
    OPERANDS_OPTIONAL_COMMAND,
    OPERANDS_OPTIONAL_BOARD,
} OperandShape;

// Options that several commands share, each ended by an entry with no name.
enum {
    MOST_OPTION_GROUPS = 6
};

struct Command {
    const char *name;
    const char *summary;     // one line
    const char *description; // for --help: a paragraph or two, and an example
    OperandShape operands;
    bool compiles; // takes the options that fill Invocation.compile
    const Option *options[MOST_OPTION_GROUPS];

    // The exit status is the diagnostics' if they hold an error, and otherwise this one.
    Status (*run)(Invocation *invocation);
};

// Every command, by name, and then NULL.
extern const Command *const all_commands[];

// NULL after reporting wrong usage.
const Command *command_named(const char *name, Diagnostics *diagnostics);
