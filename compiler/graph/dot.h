// Turns a graph into a Graphviz drawing of its ports, names, state and effects.
#pragma once

#include "compiler/graph/graph.h"

typedef struct {
    // Levels of calls, records and lists that are opened; what lies deeper is one box.
    // 0 opens as many as stay readable.
    uint32_t depth;
    bool shows_every_node; // also the operators and constants that have no name
} DotOptions;

typedef struct {
    const char *text;
    size_t box_count;
} DotDrawing;

DotDrawing dot_draw(Arena *arena, const Graph *graph, const DotOptions *options);
