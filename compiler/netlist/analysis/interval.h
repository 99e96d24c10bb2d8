// The range of values that a net can take, and what each operation makes of its operands' ranges.
#pragma once

#include "compiler/netlist/builder/builder.h"

// Nothing is known of a wider net, which keeps all sums of bounds within 64 bits.
enum {
    WIDEST_RANGED = 60
};

// The values low ... high, modulo 2^width. `low` is negative only if the range runs through zero.
typedef struct {
    int64_t low;
    int64_t high;
} Interval;

Interval interval_whole(uint32_t width);
Interval interval_wrapped(int64_t low, int64_t high, uint32_t width);
Interval interval_of_constant(mpz_srcptr value, uint32_t width);
Interval interval_join(Interval one, Interval other, uint32_t width);

// Bounds on the values as read without a sign, and with one.
Interval interval_unsigned(Interval interval, uint32_t width);
Interval interval_signed(Interval interval, uint32_t width);

bool interval_contains(Interval interval, int64_t value, uint32_t width);

static inline bool interval_is(Interval interval, int64_t value)
{
    return interval.low == value && interval.high == value;
}

// Where the ranges of operands come from.
typedef struct {
    void *context;
    Interval (*range_of)(void *context, NetId net);
    bool (*rules_out)(void *context, NetId net, int64_t value); // may be NULL
} RangeSource;

// For a net with operands that is no memory read.
Interval interval_evaluate(const Netlist *netlist, const Net *net, const RangeSource *source);
