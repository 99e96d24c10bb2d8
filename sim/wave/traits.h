// What is sure about each stream before it runs, which spares a waveform needless signals.
#pragma once

#include "compiler/graph/graph.h"

// All three speak of the ticks in which the node's region is active or entered.
typedef struct {
    bool always_has;
    bool always_fires;
    bool is_event; // when it fires is worth seeing: it is neither state nor a wire
} StreamTraits;

// By node index.
const StreamTraits *stream_traits(Arena *arena, const Graph *graph);
