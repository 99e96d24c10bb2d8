// Checks a graph against the rules of order and of regions that graph.h states.
#pragma once

#include "compiler/graph/graph.h"

// NULL, or the first rule that a node breaks.
const char *find_graph_fault(Arena *arena, const Graph *graph);
