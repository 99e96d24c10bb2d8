// The next values of a register that counts, given the tests that stop it.
//
// Plain ranges lose the link between `n == 9` and `n + 1`. Here the register's range is cut at
// each value that it is compared with. Within a piece those tests are constants, and the arms
// that they exclude, or in which the register is not enabled, add nothing.
#pragma once

#include "compiler/netlist/analysis/interval.h"

typedef struct Counters Counters;

// `ranges` is by net, and is read afresh at each call below.
Counters *counters_find(Arena *arena, const Builder *builder, const Interval *ranges);

// Whether something is added to the register, and it is compared with something.
bool is_counter(const Counters *counters, uint32_t index);

// `current` joined with all that the counter can take next.
Interval counter_step(Counters *counters, uint32_t index, Interval current);

// The nearest value from `bound` on, up or down, at which the counter may stop; false if none.
bool counter_next_stop(const Counters *counters, uint32_t index, int64_t bound, bool is_upward,
                       int64_t *stop);
