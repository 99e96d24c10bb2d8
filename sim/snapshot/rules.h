// What holds between the slots of any state that a run can reach, and that engines rely on.
#pragma once

#include "sim/engine.h"

// By slot index: whether the slot is at its power-on value whatever else the image says, because
// its scope is not active or it stands for a value that does not exist yet.
const bool *find_unused_slots(Arena *arena, const Design *design, const StateImage *image);

// NULL, or why no run can leave the slot as it is, given its node's other slots.
const char *find_slot_fault(const Design *design, const StateImage *image, const Slot *slot);
