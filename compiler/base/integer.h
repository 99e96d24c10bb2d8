// Integers of any width, on top of GMP.
//
// A hardware value of w bits is an integer from 0 to 2^w - 1, whatever its type's sign.
#pragma once

#include "compiler/base/arena.h"
#include "compiler/base/text.h"

#include <gmp.h>
#include <stdint.h>

// A read-only copy that lives in the arena and needs no mpz_clear.
mpz_srcptr integer_keep(Arena *arena, mpz_srcptr value);
mpz_srcptr integer_of(Arena *arena, uint64_t value);

// Bits low ... low + width - 1 of the value.
void integer_slice(mpz_ptr result, mpz_srcptr value, uint32_t low, uint32_t width);

// Reads `width` bits as two's complement.
void integer_to_signed(mpz_ptr result, mpz_srcptr bits, uint32_t width);

// The bits that hold 0 ... largest; at least 1.
uint32_t bits_for(uint64_t largest);

// Engines exchange values as 64-bit words, lowest first, with zeros above the width.
size_t words_for(uint32_t width);
void integer_to_words(uint64_t *words, uint32_t width, mpz_srcptr value);
void integer_from_words(mpz_ptr result, const uint64_t *words, uint32_t width);

// Appends the digits in this base, in lower case.
void integer_print(TextBuffer *buffer, mpz_srcptr value, int base);
