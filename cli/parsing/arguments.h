// Turns the words of a command line into an Invocation.
#pragma once

#include "cli/command.h"

// Taken by every command that `compiles`, and by every command.
extern const Option COMPILE_OPTIONS[];
extern const Option GENERAL_OPTIONS[];

typedef VECTOR(const Option *) OptionList;

// The options in the command's own groups, and those with the shared ones after them.
OptionList command_own_options(Arena *arena, const Command *command);
OptionList command_options(Arena *arena, const Command *command);

// Adds the words to the invocation's operands and options, and brings its `compile` and
// `report_style` up to date. False if it reported wrong usage.
bool arguments_parse(Invocation *invocation, const char *const *words, size_t count);

// False after reporting that the operands are not what the command takes.
bool arguments_check_operands(const Invocation *invocation);
