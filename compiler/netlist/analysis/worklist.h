// The order in which an analysis visits things until nothing changes: rising numbers, in rounds.
#pragma once

#include "compiler/netlist/netlist.h"

typedef struct {
    uint64_t *heap; // each a round above an item
    size_t count;
    bool *is_queued;
    uint64_t current;
} Worklist;

Worklist worklist_create(Arena *arena, size_t item_count);

// An item that this round has passed waits for the next.
void worklist_add(Worklist *worklist, uint32_t item);
bool worklist_take(Worklist *worklist, uint32_t *item);

// Facts that flow from operands to their readers, and round through registers and memories.
// Each function brings one fact up to date, and says whether it changed.
typedef struct {
    void *context;
    bool (*update_net)(void *context, NetId net);
    bool (*update_register)(void *context, uint32_t index);
    bool (*update_memory)(void *context, uint32_t index); // may be NULL
} ForwardRules;

typedef struct {
    const Netlist *netlist;
    ForwardRules rules;
    Worklist worklist;      // of nets, then registers, then memories
    uint32_t *first_reader; // by item, and an end
    uint32_t *readers;
} ForwardFlow;

// Updates every net once, and queues every register and memory.
ForwardFlow flow_start(Arena *arena, const Netlist *netlist, ForwardRules rules);
void flow_add_register(ForwardFlow *flow, uint32_t index);

// Runs to a fixpoint, and says whether anything changed.
bool flow_settle(ForwardFlow *flow);
