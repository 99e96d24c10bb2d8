// The value of a file's last item, as JSON.
#pragma once

#include "sim/design.h"

// Adds what an engine must watch for the streams within the result.
void result_add_probes(Arena *arena, const Result *result, ProbeList *probes);

// The design's probes are those above and no others. With no frame, streams have no value.
const char *result_json(const Design *design, const uint64_t *frame);
