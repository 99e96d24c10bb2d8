// The optimizer's passes. Each takes a netlist with no dead logic and leaves one.
//
// None changes what an output, a probe or an effect shows, nor the value of a register bit that it
// leaves in place. So a register that names a slot still equals it, and a timer is still one.
#pragma once

#include "compiler/netlist/builder/builder.h"

typedef struct {
    Builder builder;
    bool keeps_all_state; // registers and memories are observed, and may start in any state
} Draft;

// Drops the nets, registers, memories, writes and effects that nothing depends on. The builder can
// afterwards only be read, or replaced by a rewrite.
void remove_dead_logic(Draft *draft);
