// From a graph to an optimized netlist: lowering, then the passes in their order.
#include "compiler/netlist/lower/lower.h"
#include "compiler/netlist/passes/passes.h"

// Each pass uncovers work for the others, but after a few rounds hardly any.
enum {
    MOST_ROUNDS = 5
};

static uint64_t size_of(const Draft *draft)
{
    const Netlist *netlist = &draft->builder.netlist;
    uint64_t size = 0;
    for (size_t index = 0; index < netlist->nets.count; index++) {
        size += netlist->nets.items[index].width + netlist->nets.items[index].operand_count;
    }
    return size;
}

static void optimize(Draft *draft)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        uint64_t size_before = size_of(draft);
        simplify_conditions(draft, round % 2 == 0 ? LEFT_GUARDS_RIGHT : RIGHT_GUARDS_LEFT);
        if (!draft->keeps_all_state) {
            fold_constant_bits(draft);
            merge_equal_registers(draft);
            narrow_to_ranges(draft);
        }
        narrow_to_demanded_bits(draft);
        if (round > 0 && size_of(draft) == size_before) {
            break;
        }
    }
    extract_register_controls(draft);
    if (!draft->keeps_all_state && isolate_block_reads(draft)) {
        merge_equal_registers(draft); // the fields of a record need only one flag
    }
}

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
        optimize(&draft);
    }
    Netlist *netlist = builder_finish(&draft.builder);
    netlist->has_clock = needs_clock(netlist);
    return netlist;
}
