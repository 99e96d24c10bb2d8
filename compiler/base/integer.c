#include "compiler/base/integer.h"

#include "compiler/base/word.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOWEST_FIRST = -1,
    NATIVE_BYTE_ORDER = 0
};

mpz_srcptr integer_keep(Arena *arena, mpz_srcptr value)
{
    size_t limb_count = mpz_size(value);
    mpz_ptr kept = arena_allocate(arena, sizeof(mpz_t) + (limb_count + 1) * sizeof(mp_limb_t));
    mp_limb_t *limbs = (mp_limb_t *)(kept + 1);
    memcpy(limbs, mpz_limbs_read(value), limb_count * sizeof(mp_limb_t));
    return mpz_roinit_n(kept, limbs, mpz_sgn(value) * (mp_size_t)limb_count);
}

mpz_srcptr integer_of(Arena *arena, uint64_t value)
{
    _Static_assert(sizeof(mp_limb_t) == sizeof(value), "boonhw needs a 64-bit machine");
    mp_limb_t limb = value;
    mpz_t view;
    return integer_keep(arena, mpz_roinit_n(view, &limb, 1));
}

void integer_slice(mpz_ptr result, mpz_srcptr value, uint32_t low, uint32_t width)
{
    if (result == value || mpz_sgn(value) < 0) {
        mpz_fdiv_q_2exp(result, value, low);
    } else {
        // Looking only at the limbs involved keeps a part of a long list cheap.
        size_t size = mpz_size(value);
        size_t first = low / WORD_BITS < size ? low / WORD_BITS : size;
        size_t wanted = words_for(width) + 1;
        size_t count = wanted < size - first ? wanted : size - first;
        if (count == 0) {
            mpz_set_ui(result, 0);
            return;
        }
        mpz_t view;
        mpz_roinit_n(view, mpz_limbs_read(value) + first, (mp_size_t)count);
        mpz_fdiv_q_2exp(result, view, low % WORD_BITS);
    }
    mpz_fdiv_r_2exp(result, result, width);
}

void integer_to_signed(mpz_ptr result, mpz_srcptr bits, uint32_t width)
{
    if (width > 0 && mpz_tstbit(bits, width - 1)) {
        mpz_cdiv_r_2exp(result, bits, width);
    } else {
        mpz_set(result, bits);
    }
}

uint32_t bits_for(uint64_t largest)
{
    return WORD_BITS - (uint32_t)__builtin_clzll(largest | 1);
}

size_t words_for(uint32_t width)
{
    return ((size_t)width + WORD_BITS - 1) / WORD_BITS;
}

void integer_to_words(uint64_t *words, uint32_t width, mpz_srcptr value)
{
    for (size_t index = 0; index < words_for(width); index++) {
        words[index] = mpz_getlimbn(value, (mp_size_t)index);
    }
}

void integer_from_words(mpz_ptr result, const uint64_t *words, uint32_t width)
{
    mpz_import(result, words_for(width), LOWEST_FIRST, sizeof(*words), NATIVE_BYTE_ORDER, 0, words);
}

void integer_print(TextBuffer *buffer, mpz_srcptr value, int base)
{
    char *digits = mpz_get_str(NULL, base, value);
    text_append(buffer, digits);
    free(digits);
}
