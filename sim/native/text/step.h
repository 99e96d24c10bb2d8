// Turns a word program into the C function that runs one tick and shows all that it did:
//
//     int NAME(const u64 *state, u64 *next, Memories *, const u64 *inputs, u64 *frame, u64 *work)
//
// It writes the memories and says whether that changed one. `work` starts with the report.
#pragma once

#include "sim/native/layout.h"
#include "sim/native/words/words.h"

typedef struct {
    const char *text; // with all the types, tables and routines that it needs
    size_t work_words;
    size_t statement_count;
} StepSource;

typedef enum {
    STEP_EXPORTED, // `boonhw_step`, in a file that includes nothing
    STEP_PRIVATE,  // `static step`, after <stdint.h>
} StepLinkage;

StepSource step_source(Arena *arena, const WordProgram *program, const Layout *layout,
                       StepLinkage linkage);
