// What a command is, and what it is given.
//
// Each file cli/commands/NAME.c defines `const Command NAME_command`, and the build lists them.
#pragma once

#include "compiler/graph/compile.h"

typedef struct {
    const char *name;       // "--ticks", "-o"
    const char *value_name; // "N"; NULL for a switch
    const char *help;
} Option;

typedef struct {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct Command Command;

typedef struct {
    const Command *command;
    Arena *arena;
    Diagnostics *diagnostics; // printed when the command returns
    TextList operands;
    VECTOR(GivenOption) given;
    CompileOptions compile; // from --top, --param and the like; clock_hz is 0 without --clock
} Invocation;

typedef enum {
    OPERANDS_NONE,
    OPERANDS_ONE_FILE,
    OPERANDS_PATHS,
} OperandShape;

// Options that several commands share, each ended by an entry with no name.
enum {
    MOST_OPTION_GROUPS = 4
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

bool option_given(const Invocation *invocation, const char *name);

// The last value given, or NULL.
const char *option_text(const Invocation *invocation, const char *name);
TextList option_texts(const Invocation *invocation, const char *name);

// Leaves `number` as it was if the option is absent. False if it reported wrong usage.
bool option_number(const Invocation *invocation, const char *name, uint64_t *number);

// Prints the diagnostics so far, in the style that was asked for.
void invocation_flush(Invocation *invocation);

// Compiles the one file and prints its warnings. NULL if it has errors.
const Graph *invocation_compile(Invocation *invocation);
