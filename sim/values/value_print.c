// A value as text, for traces and messages.
#include "sim/values/value_text.h"

#include <string.h>

size_t decimal_write(char *digits, uint64_t number)
{
    size_t length = 1;
    for (uint64_t power = 10; length < LONGEST_DECIMAL && number >= power; power *= 10) {
        length++;
    }
    for (size_t index = length; index > 0; index--) {
        digits[index - 1] = (char)('0' + number % 10);
        number /= 10;
    }
    return length;
}

// Most of a trace is such integers, and they need no GMP.
static void print_small_integer(TextBuffer *buffer, const Type *type, uint64_t bits)
{
    char text[LONGEST_DECIMAL + 1] = "-";
    uint64_t sign = UINT64_C(1) << (type->width - 1);
    size_t length = type->is_signed && (bits & sign) != 0;
    length += decimal_write(text + length, length > 0 ? 2 * sign - bits : bits);
    text_append_bytes(buffer, text, length);
}

void value_print(TextBuffer *buffer, const Type *type, const uint64_t *words)
{
    if ((type->kind == TYPE_BITS || type->kind == TYPE_NUMBER) && type->width <= 64) {
        print_small_integer(buffer, type, words[0]);
        return;
    }
    mpz_t view;
    type_print_value(buffer, type, mpz_roinit_n(view, words, (mp_size_t)words_for(type->width)));
}

void value_print_cell(TextBuffer *buffer, const Type *type, const uint64_t *words)
{
    size_t start = buffer->length;
    value_print(buffer, type, words);

    // Only a payload holds a comma, and no value of a port holds a quote.
    if (type->kind == TYPE_TAGS && strchr(text_of(buffer) + start, ',') != NULL) {
        size_t length = buffer->length - start;
        text_append(buffer, "\"\"");
        memmove(buffer->bytes + start + 1, buffer->bytes + start, length);
        buffer->bytes[start] = '"';
    }
}
