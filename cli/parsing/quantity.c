#include "cli/parsing/quantity.h"

#include <ctype.h>
#include <errno.h>
#include <gmp.h>
#include <stdlib.h>
#include <strings.h>

// One unit is `times` * 10^`exponent` of the plain quantity. Tables end with a NULL suffix.
typedef struct {
    const char *suffix;
    unsigned long times;
    long exponent;
} Unit;

static const Unit COUNT_UNITS[] = {{"", 1, 0}, {0}};
static const Unit FREQUENCY_UNITS[] = {
    {"", 1, 0}, {"Hz", 1, 0}, {"kHz", 1, 3}, {"MHz", 1, 6}, {"GHz", 1, 9}, {0},
};
static const Unit TIME_UNITS[] = {
    {"ns", 1, -9}, {"us", 1, -6},  {"µs", 1, -6},  {"ms", 1, -3},
    {"s", 1, 0},   {"min", 60, 0}, {"h", 3600, 0}, {0},
};

enum {
    LARGEST_EXPONENT = 99
};

typedef enum {
    MUST_BE_WHOLE,
    ROUNDS,
} Rounding;

// Reads a decimal as digits * 10^exponent. Gives the rest of the text, or NULL.
static const char *read_decimal(const char *text, mpz_ptr digits, long *exponent)
{
    bool has_point = false;
    bool has_digit = false;
    for (;; text++) {
        if (isdigit((unsigned char)*text)) {
            mpz_mul_ui(digits, digits, 10);
            mpz_add_ui(digits, digits, (unsigned long)(*text - '0'));
            *exponent -= has_point;
            has_digit = true;
        } else if (*text == '.' && !has_point) {
            has_point = true;
        } else if (*text != '_') {
            break;
        }
    }
    if (*text == 'e' && isdigit((unsigned char)text[1])) {
        char *rest = NULL;
        long power = strtol(text + 1, &rest, 10);
        if (power > LARGEST_EXPONENT) {
            return NULL;
        }
        *exponent += power;
        text = rest;
    }
    return has_digit ? text : NULL;
}

static const Unit *find_unit(const Unit *units, const char *suffix)
{
    while (*suffix == ' ') {
        suffix++;
    }
    for (const Unit *unit = units; unit->suffix != NULL; unit++) {
        if (strcasecmp(unit->suffix, suffix) == 0) {
            return unit;
        }
    }
    return NULL;
}

// Multiplies by 10^exponent, to the nearest. Gives whether the result is exact.
static bool shift_decimal_point(mpz_ptr value, long exponent)
{
    mpz_t power;
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, (unsigned long)labs(exponent));
    bool is_exact = exponent >= 0 || mpz_divisible_p(value, power);
    if (exponent >= 0) {
        mpz_mul(value, value, power);
    } else {
        mpz_mul_2exp(value, value, 1);
        mpz_add(value, value, power);
        mpz_fdiv_q(value, value, power);
        mpz_fdiv_q_2exp(value, value, 1);
    }
    mpz_clear(power);
    return is_exact;
}

static bool parse_quantity(const char *text, const Unit *units, uint64_t factor, Rounding rounding,
                           uint64_t *result)
{
    mpz_t value;
    mpz_init(value);
    long exponent = 0;
    const char *suffix = read_decimal(text, value, &exponent);
    const Unit *unit = suffix != NULL ? find_unit(units, suffix) : NULL;
    bool is_valid = unit != NULL;
    if (is_valid) {
        mpz_mul_ui(value, value, unit->times);
        mpz_mul_ui(value, value, factor);
        bool is_exact = shift_decimal_point(value, exponent + unit->exponent);
        is_valid = (is_exact || rounding == ROUNDS) && mpz_fits_ulong_p(value);
    }
    if (is_valid) {
        *result = mpz_get_ui(value);
    }
    mpz_clear(value);
    return is_valid;
}

bool parse_count(const char *text, uint64_t *count)
{
    if (strncasecmp(text, "0x", 2) != 0) {
        return parse_quantity(text, COUNT_UNITS, 1, MUST_BE_WHOLE, count);
    }
    char *rest = NULL;
    errno = 0;
    *count = strtoull(text, &rest, 16);
    return errno == 0 && *rest == '\0';
}

bool parse_frequency(const char *text, uint64_t *hertz)
{
    return parse_quantity(text, FREQUENCY_UNITS, 1, MUST_BE_WHOLE, hertz) && *hertz > 0;
}

bool parse_duration(const char *text, uint64_t clock_hz, uint64_t *ticks)
{
    return parse_quantity(text, TIME_UNITS, clock_hz, ROUNDS, ticks);
}
