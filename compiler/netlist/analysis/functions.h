// Each one-bit net as a Boolean function of the bits that logic cannot see into.
#pragma once

#include "compiler/netlist/analysis/bdd.h"
#include "compiler/netlist/builder/builder.h"

typedef struct {
    const Builder *builder;
    BddStore *store;
    Bdd *of_net; // never BDD_TOO_LARGE: such a net is a variable of its own
} Functions;

Functions functions_find(Arena *arena, const Builder *builder);

// May be BDD_TOO_LARGE.
Bdd function_of_equality(const Functions *functions, NetId value, uint64_t key);

// Whether the case is small enough to be worth reasoning about, arm by arm.
bool case_is_small(const Builder *builder, const Net *net);

// The function for `known` and `condition`, or, if that is too large, one that it implies.
Bdd narrow_care(BddStore *store, Bdd known, Bdd condition);
