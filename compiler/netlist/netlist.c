// From a graph to an optimized netlist: lowering, then the passes.
#include "compiler/netlist/lower/lower.h"
#include "compiler/netlist/passes/passes.h"

static bool is_explicit_state(const Node *node)
{
    return node->kind == NODE_WHILE || (node->kind >= NODE_HOLD && node->kind <= NODE_BUFFER) ||
           node->kind == NODE_MEMORY_WRITE || node->kind == NODE_EFFECT;
}

// State that the source spells out keeps the clock pin even if it folds away, so that a module's
// pins do not depend on how clever the optimizer is.
static bool needs_clock(const Netlist *netlist)
{
    for (size_t index = 0; index < netlist->graph->nodes.count; index++) {
        if (is_explicit_state(netlist->graph->nodes.items[index])) {
            return true;
        }
    }
    return netlist->registers.count > 0;
}

Netlist *netlist_build(Arena *arena, const Graph *graph, const StateTable *state,
                       const NetlistOptions *options)
{
    Draft draft = {.keeps_all_state = options->keeps_all_state};
    builder_start(&draft.builder, arena, graph->nodes.count + 2 * state->slots.count);
    lower_graph(&draft.builder, graph, state, options);
    remove_dead_logic(&draft);
    if (!options->skips_optimizer) {
        optimize_netlist(&draft);
    }
    Netlist *netlist = builder_finish(&draft.builder);
    netlist->has_clock = needs_clock(netlist);
    return netlist;
}
