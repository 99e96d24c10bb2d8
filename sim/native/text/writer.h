// Writes the statements of a word program as C.
#pragma once

#include "sim/native/layout.h"
#include "sim/native/words/schedule.h"

typedef struct {
    Arena *arena;
    const WordProgram *program;
    const Layout *layout;

    // The state, the next state and the report are variables (s3, n3, w3), not arrays (s[3]).
    bool has_variables;

    // By word: its place in the array `w` if it outlives the function that makes it, or else zero.
    // May be NULL.
    const size_t *spills;

    const Habit *habits; // by word; may be NULL

    TextBuffer *text;
    int depth;
} Writer;

// In expression.c.

const char *type_of_word(const Writer *writer, const Word *word);
const char *number_text(const Writer *writer, uint64_t value);

// What holds a word's value, and the same as a value of the given type.
const char *word_text(const Writer *writer, WordId id);
const char *word_text_as(const Writer *writer, WordId id, const char *type);

// How the word is worked out. Not for a CASE, a CALL or a STORE.
const char *word_expression(const Writer *writer, WordId id);

// Where a STORE puts its value.
const char *store_target(const Writer *writer, StoreArea area, uint64_t index, bool is_vector);

const char *table_name(const Writer *writer, uint32_t table);

// In writer.c.

void write_line(const Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void write_statements(Writer *writer, const Statement *statements, size_t count);

// The tables that the statements read.
void write_tables(const Writer *writer, const StatementList *statements);

// What the report says to write to the memories. With arrays, sets `changed` if a cell changes.
void write_memory_writes(Writer *writer);
