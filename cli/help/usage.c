#include "cli/help/usage.h"

#include "cli/parsing/arguments.h"
#include "compiler/base/embedded.h"

#include <string.h>

#define TAGLINE "compiles Boon to Verilog, simulates it, and builds it for an FPGA board"

enum {
    HELP_COLUMN = 26,
    HELP_WIDTH = 100,
};

static const char *operand_synopsis(const Command *command)
{
    static const char *const synopses[] = {
        [OPERANDS_NONE] = "",
        [OPERANDS_ONE_FILE] = " FILE",
        [OPERANDS_PATHS] = " PATH...",
        [OPERANDS_OPTIONAL_COMMAND] = " [COMMAND]",
        [OPERANDS_OPTIONAL_BOARD] = " [BOARD]",
    };
    return synopses[command->operands];
}

static const char *option_synopsis(Arena *arena, const Option *option)
{
    if (option->value_name == NULL) {
        return option->name;
    }
    return arena_format(arena, "%s %s", option->name, option->value_name);
}

void usage_print_overview(FILE *stream)
{
    fputs("boonhw " TAGLINE ".\n\nUsage: boonhw COMMAND [ARGUMENTS]\n\nCommands:\n", stream);
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`boonhw COMMAND --help` describes a command; `boonhw --version` gives the version.\n",
          stream);
}

static void print_option(Arena *arena, const Option *option, FILE *stream)
{
    int column = fprintf(stream, "  %-*s", HELP_COLUMN - 3, option_synopsis(arena, option));
    for (const char *word = option->help; *word != '\0'; word += strspn(word, " \n")) {
        int length = (int)strcspn(word, " \n");
        if (column + 1 + length > HELP_WIDTH) {
            column = fprintf(stream, "\n%*s", HELP_COLUMN - 1, "") - 1;
        }
        column += fprintf(stream, " %.*s", length, word);
        word += length;
    }
    fputc('\n', stream);
}

void usage_print_command(Arena *arena, const Command *command, FILE *stream)
{
    const char *description = command->description;
    fprintf(stream, "Usage: boonhw %s%s [OPTIONS]\n\n%s%s\nOptions:\n", command->name,
            operand_synopsis(command), description, text_ends_with(description, "\n") ? "" : "\n");
    OptionList options = command_options(arena, command);
    for (size_t index = 0; index < options.count; index++) {
        if (options.items[index] == COMPILE_OPTIONS) {
            fputs("\nCompiling:\n", stream);
        }
        print_option(arena, options.items[index], stream);
    }
}

static const char *roff_escape(char character)
{
    switch (character) {
    case '\\':
        return "\\e";
    case '-':
        return "\\-";
    case '\'':
        return "\\(aq";
    case '`':
        return "\\(ga";
    default:
        return NULL;
    }
}

// Appends the text as whole lines of roff that print just that text.
static void append_roff(TextBuffer *page, const char *text)
{
    bool starts_line = true;
    for (; *text != '\0'; text++) {
        if (starts_line && *text == '.') {
            text_append(page, "\\&");
        }
        const char *escape = roff_escape(*text);
        if (escape != NULL) {
            text_append(page, escape);
        } else {
            text_append_bytes(page, text, 1);
        }
        starts_line = *text == '\n';
    }
    text_append(page, starts_line ? "" : "\n");
}

static void append_man_option(TextBuffer *page, const Option *option)
{
    text_append(page, ".TP\n.B ");
    append_roff(page, option_synopsis(page->arena, option));
    append_roff(page, option->help);
}

static void append_man_command(TextBuffer *page, const Command *command)
{
    text_format(page, ".SS boonhw %s%s\n", command->name, operand_synopsis(command));
    append_roff(page, command->description);
    OptionList options = command_own_options(page->arena, command);
    for (size_t index = 0; index < options.count; index++) {
        append_man_option(page, options.items[index]);
    }
}

static const char *man_options(Arena *arena, const Option *options)
{
    TextBuffer text = {.arena = arena};
    for (const Option *option = options; option->name != NULL; option++) {
        append_man_option(&text, option);
    }
    return text_of(&text);
}

static void print_template(Arena *arena, const char *path, const TemplateField *fields,
                           size_t count, FILE *stream)
{
    TextBuffer text = {.arena = arena};
    embedded_fill(&text, path, fields, count);
    fputs(text_of(&text), stream);
}

void usage_print_man_page(Arena *arena, FILE *stream)
{
    TextBuffer commands = {.arena = arena};
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        append_man_command(&commands, *command);
    }
    const TemplateField fields[] = {
        {"VERSION", BOONHW_VERSION},
        {"TAGLINE", TAGLINE},
        {"COMMANDS", text_of(&commands)},
        {"COMPILE_OPTIONS", man_options(arena, COMPILE_OPTIONS)},
        {"GENERAL_OPTIONS", man_options(arena, GENERAL_OPTIONS)},
    };
    print_template(arena, "cli/help/boonhw.1.in", fields, COUNT_OF(fields), stream);
}

static void append_completion_case(TextBuffer *cases, const Command *command)
{
    TextBuffer switches = {.arena = cases->arena};
    TextBuffer with_values = {.arena = cases->arena};
    OptionList options = command_options(cases->arena, command);
    for (size_t index = 0; index < options.count; index++) {
        const Option *option = options.items[index];
        text_format(option->value_name != NULL ? &with_values : &switches, "%s ", option->name);
    }
    text_format(cases, "    %s)\n        switches='%s'\n        with_values='%s'\n        ;;\n",
                command->name, text_of(&switches), text_of(&with_values));
}

void usage_print_bash_completion(Arena *arena, FILE *stream)
{
    TextBuffer names = {.arena = arena};
    TextBuffer cases = {.arena = arena};
    for (const Command *const *command = all_commands; *command != NULL; command++) {
        text_format(&names, "%s ", (*command)->name);
        append_completion_case(&cases, *command);
    }
    const TemplateField fields[] = {{"COMMANDS", text_of(&names)}, {"CASES", text_of(&cases)}};
    print_template(arena, "cli/help/completion.bash.in", fields, COUNT_OF(fields), stream);
}
