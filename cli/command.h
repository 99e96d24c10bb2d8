// What a command is, and what it is given.
//
// Each file cli/commands/NAME.c defines `const Command NAME_command`, and the build lists them.
#pragma once

#include "compiler/base/report.h"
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
    ReportStyle report_style;
} Invocation;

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

bool option_given(const Invocation *invocation, const char *name);

// The last value given, or NULL.
const char *option_text(const Invocation *invocation, const char *name);
TextList option_texts(const Invocation *invocation, const char *name);

// Leaves `number` as it was if the option is absent. False if it reported wrong usage.
bool option_number(const Invocation *invocation, const char *name, uint64_t *number);

// Likewise for a time such as `2s` or `1.5ms`, which becomes the nearest number of ticks.
bool option_duration(const Invocation *invocation, const char *name, uint64_t clock_hz,
                     uint64_t *ticks);

// Likewise for either the number of a tick or a time.
bool option_moment(const Invocation *invocation, const char *name, uint64_t clock_hz,
                   uint64_t *tick);

// False after reporting wrong usage if both options are given.
bool options_exclude(const Invocation *invocation, const char *first, const char *second);

// False after reporting wrong usage if writing `path` would replace a file that the command reads:
// a source or hex file of the graph, or the file of --input or --against. True for a NULL path.
bool invocation_may_write(const Invocation *invocation, const Graph *graph, const char *path);

// Whether both paths lead to one ordinary file, or would create the same. False if one is NULL.
bool paths_name_one_file(const char *first, const char *second);

// Tells the user, on standard error, something that is no fault.
void invocation_note(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

// Prints the diagnostics so far, in the style that was asked for.
void invocation_flush(Invocation *invocation);

// Compiles the one file and prints its warnings. NULL if it has errors.
const Graph *invocation_compile(Invocation *invocation);
