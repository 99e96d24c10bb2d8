// What the parts of `verify` share.
#pragma once

#include "cli/shared/batching.h"
#include "sim/verify/comparison.h"

typedef struct {
    Invocation *invocation;
    Design *design;
    Lineup lineup;
    const Counterpart *counterpart; // NULL without --against; otherwise the last contender's
    TestRecordList records;
} Verification;

// Each prints its results and adds them to the records. Errors go to the diagnostics.
void verify_by_simulation(Verification *verification);
void verify_by_proof(Verification *verification);

// Prints the mismatch, and leaves a shrunk stimulus, two waveforms and the way to reproduce it.
void report_mismatch(const Verification *verification, const Finding *finding, Stimulus *stimulus,
                     FILE *report);

// Writes the stimulus into the folder for evidence. NULL if it reported an error; else its path.
const char *save_stimulus(const Verification *verification, Stimulus *stimulus, uint64_t tick_count,
                          FILE *report);

// Prints a command line for a shell: this command on the same design, and then the NULL-ended
// words.
void print_reproduction(const Verification *verification, const char *command,
                        const char *const *words, FILE *report);
