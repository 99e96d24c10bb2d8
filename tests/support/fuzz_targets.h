// The readers of users' files, each as a function of arbitrary bytes. libFuzzer drives them
// (tests/fuzz), and test_fuzz_inputs replays the inputs that were kept.
//
// A target aborts if the reader refuses without saying why, or accepts while reporting an error.
#pragma once

#include "compiler/base/diagnostics.h"

typedef struct {
    const char *name;
    bool (*read)(const char *bytes, size_t size, Diagnostics *diagnostics);
} FuzzTarget;

// Ended by a target with no name.
extern const FuzzTarget FUZZ_TARGETS[];

// Whether the reader accepted the input. Needs the top of the source tree as the current folder.
bool fuzz_run(const FuzzTarget *target, const char *bytes, size_t size);
