// An account of one tick of the reference engine, for a person.
#pragma once

#include "sim/engine.h"

// Asks an engine of REFERENCE_ENGINE's kind to append to `account`, when it runs that tick, what
// fired, in order, why, and on which source line; then the effects, and what changed at tick end.
// The account stays empty if the run ends sooner.
void reference_explain(Engine *engine, uint64_t tick, TextBuffer *account);
