// Turns a word program into the C function that runs ticks which nobody watches, with the state in
// variables. rtl_templates/native/burst.c declares it. Its text goes after the step function's.
#pragma once

#include "sim/native/layout.h"
#include "sim/native/words/schedule.h"

enum {
    MOST_BURST_COPIES = 8 // of the tick in the loop; fewer ticks than this may be left undone
};

// The program stores only the next state, the memory writes and whether there are effects.
const char *burst_source(Arena *arena, const WordProgram *program, const Layout *layout,
                         const Habit *habits);
