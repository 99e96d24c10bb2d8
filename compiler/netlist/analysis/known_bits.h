// What is known of a value, bit by bit, and what each operation makes of that.
#pragma once

#include "compiler/netlist/builder/builder.h"

typedef struct {
    mpz_t ones;    // the bits that are surely 1
    mpz_t unknown; // the bits that may be either; the rest are surely 0
} KnownBits;

void known_init(KnownBits *known);
void known_clear(KnownBits *known);
void known_set_constant(KnownBits *known, mpz_srcptr value);
void known_forget(KnownBits *known, uint32_t width);
bool known_is_constant(const KnownBits *known);

// Makes `known` allow every value that `other` does.
void known_join(KnownBits *known, const KnownBits *other, mpz_ptr scratch);

// `of_net` is by net, and does not hold `result`. A register is the caller's to look up.
void known_evaluate(KnownBits *result, const Netlist *netlist, const Net *net,
                    const KnownBits *of_net, mpz_ptr scratch);
