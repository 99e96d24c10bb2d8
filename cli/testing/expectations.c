#include "cli/testing/expectations.h"

#include "cli/parsing/quantity.h"
#include "compiler/base/text.h"

#include <ctype.h>
#include <string.h>

static const char *const KEYWORDS[EXPECTATION_KIND_COUNT] = {
    "-- flags", "-- in", "-- out", "-- log", "-- exit", "-- error", "-- warning",
};

// Reads ` name: text` or `: text`. False if the line is an ordinary comment after all.
static bool read_after_keyword(Arena *arena, const SourceFile *source, const char *at,
                               Expectation *expectation)
{
    const char *name = at + strspn(at, " ");
    const char *colon = name;
    while (isalnum((unsigned char)*colon) || *colon == '_' || *colon == '.') {
        colon++;
    }
    if (*colon != ':' || (name > at) != (colon > name)) {
        return false;
    }
    const char *text = colon + 1 + strspn(colon + 1, " \t");
    size_t length = strcspn(text, "\r\n");
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    uint32_t start = (uint32_t)(text - source->text);
    *expectation = (Expectation){
        .name = arena_copy(arena, name, (size_t)(colon - name)),
        .text = arena_copy(arena, text, length),
        .span = {source, start, start + (uint32_t)length},
    };
    return true;
}

Expectations *expectations_read(Arena *arena, const SourceFile *source)
{
    Expectations *expectations = ARENA_NEW(arena, Expectations);
    expectations->source = source;
    for (uint32_t index = 0; index < source->line_count; index++) {
        const char *line = source->text + source->line_starts[index];
        for (size_t kind = 0; kind < EXPECTATION_KIND_COUNT; kind++) {
            Expectation expectation;
            if (text_starts_with(line, KEYWORDS[kind]) &&
                read_after_keyword(arena, source, line + strlen(KEYWORDS[kind]), &expectation)) {
                VECTOR_PUSH(arena, &expectations->of_kind[kind], expectation);
            }
        }
    }
    return expectations;
}

bool expectations_need_a_run(const Expectations *expectations)
{
    const ExpectationList *lists = expectations->of_kind;
    bool must_compile = lists[EXPECT_ERROR].count == 0;
    return lists[EXPECT_OUT].count > 0 ||
           (must_compile && lists[EXPECT_LOG].count + lists[EXPECT_EXIT].count > 0);
}

// Gives the rest of the text, or NULL if a quote is left open.
static const char *read_shell_word(const char *at, TextBuffer *word)
{
    char quote = '\0';
    for (; *at != '\0' && (quote != '\0' || !isspace((unsigned char)*at)); at++) {
        bool escapes = *at == '\\' && at[1] != '\0' &&
                       (quote == '\0' || (quote == '"' && strchr("\\\"", at[1]) != NULL));
        if (*at == quote) {
            quote = '\0';
        } else if (quote == '\0' && strchr("'\"", *at) != NULL) {
            quote = *at;
        } else {
            at += escapes;
            text_append_bytes(word, at, 1);
        }
    }
    return quote == '\0' ? at : NULL;
}

bool expectations_flags(const Expectations *expectations, TextList *words, Diagnostics *diagnostics)
{
    const ExpectationList *lines = &expectations->of_kind[EXPECT_FLAGS];
    for (size_t index = 0; index < lines->count; index++) {
        for (const char *at = lines->items[index].text; *at != '\0';
             at += isspace(*at & 0xFF) != 0) {
            TextBuffer word = {.arena = diagnostics->arena};
            at = read_shell_word(at, &word);
            if (at == NULL) {
                report_error(diagnostics, lines->items[index].span, "a quote is not closed");
                return false;
            }
            if (word.length > 0) {
                VECTOR_PUSH(diagnostics->arena, words, text_of(&word));
            }
        }
    }
    return true;
}

bool row_parse(const Expectation *line, Row *row, Diagnostics *diagnostics)
{
    for (const char *at = line->text; *at != '\0'; at += strspn(at, " \t")) {
        size_t length = strcspn(at, " \t");
        uint32_t start = line->span.start + (uint32_t)(at - line->text);
        char *text = arena_copy(diagnostics->arena, at, length);
        Cell cell = {text, 0, {line->span.file, start, start + (uint32_t)length}};
        char *star = strchr(text, '*');
        uint64_t times = 1;
        if ((star != NULL && !parse_count(star + 1, &times)) ||
            times >= UINT64_MAX - row_length(row)) {
            report_error(diagnostics, cell.span, "`*` takes a count of ticks, as in `0*3`");
            return false;
        }
        text[strcspn(text, "*")] = '\0';
        cell.end = row_length(row) + times;
        if (times > 0) {
            VECTOR_PUSH(diagnostics->arena, row, cell);
        }
        at += length;
    }
    if (row->count == 0) {
        report_error(diagnostics, line->span, "this row has no values");
    }
    return row->count > 0;
}

uint64_t row_length(const Row *row)
{
    return row->count > 0 ? row->items[row->count - 1].end : 0;
}

const Cell *row_cell(const Row *row, uint64_t tick)
{
    size_t low = 0;
    size_t high = row->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (row->items[middle].end <= tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < row->count ? &row->items[low] : NULL;
}
