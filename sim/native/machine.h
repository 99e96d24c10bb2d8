// The state of a running design, in the places that its layout gives.
#pragma once

#include "sim/engine.h"
#include "sim/native/layout.h"

typedef struct {
    const Layout *layout;
    uint64_t *state;
    uint64_t *other_state; // where a step puts the next state; afterwards, the state before it
    void *memories;
} Machine;

// At power-on.
Machine machine_create(Arena *arena, const Layout *layout);
void machine_copy(const Machine *to, const Machine *from);
size_t machine_bytes(const Machine *machine);

// Makes the state that a step has stored the current one.
static inline void machine_advance(Machine *machine)
{
    uint64_t *next = machine->other_state;
    machine->other_state = machine->state;
    machine->state = next;
}

// Word `index` of a memory's cells, counted through them all.
uint64_t machine_read(const Machine *machine, size_t memory, size_t index);
void machine_write(const Machine *machine, size_t memory, size_t index, uint64_t value);

void machine_save(const Machine *machine, StateImage *image);
void machine_restore(const Machine *machine, const StateImage *image);

// After a step that changed no memory and had no effect: how many more ticks would do nothing but
// count. UINT64_MAX at rest.
uint64_t machine_idle_ticks(const Machine *machine, const uint64_t *report);
void machine_skip(const Machine *machine, const uint64_t *report, uint64_t ticks);
