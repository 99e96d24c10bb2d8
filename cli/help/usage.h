// Describes the commands from their tables: as help text, as a man page and for bash.
#pragma once

#include "cli/command.h"

#define BOONHW_VERSION "0.1.0"

void usage_print_overview(FILE *stream);
void usage_print_command(Arena *arena, const Command *command, FILE *stream);
void usage_print_man_page(Arena *arena, FILE *stream);
void usage_print_bash_completion(Arena *arena, FILE *stream);
