// A signal's value as the text of a CSV cell, and back.
#pragma once

#include "compiler/graph/type.h"

enum {
    LONGEST_DECIMAL = 20 // digits of a 64-bit number
};

// Writes the digits, with no zero byte after them, and gives how many there are.
size_t decimal_write(char *digits, uint64_t number);

// Appends the value as TEXT prints it.
void value_print(TextBuffer *buffer, const Type *type, const uint64_t *words);

// Likewise, in quotes where CSV needs them.
void value_print_cell(TextBuffer *buffer, const Type *type, const uint64_t *words);

typedef struct {
    const char *message; // "300 does not fit BITS[8]"
    const char *hint;    // may be NULL
} ValueProblem;

// Reads what value_print writes, and also `0x…`, `0b…`, 1 and 0 for a Bool, and names in any letter
// case. Takes from the arena only to describe a problem, and then gives false.
bool value_parse(Arena *arena, const Type *type, const char *text, uint64_t *words,
                 ValueProblem *problem);
