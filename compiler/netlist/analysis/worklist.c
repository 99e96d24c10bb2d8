#include "compiler/netlist/analysis/worklist.h"

#include "compiler/netlist/builder/roots.h"

Worklist worklist_create(Arena *arena, size_t item_count)
{
    return (Worklist){.heap = ARENA_ARRAY(arena, uint64_t, item_count),
                      .is_queued = ARENA_ARRAY(arena, bool, item_count)};
}

void worklist_add(Worklist *worklist, uint32_t item)
{
    if (worklist->is_queued[item]) {
        return;
    }
    worklist->is_queued[item] = true;
    uint64_t round = (worklist->current >> 32) + (item < (uint32_t)worklist->current);
    uint64_t entry = round << 32 | item;
    size_t place = worklist->count++;
    while (place > 0 && worklist->heap[(place - 1) / 2] > entry) {
        worklist->heap[place] = worklist->heap[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    worklist->heap[place] = entry;
}

bool worklist_take(Worklist *worklist, uint32_t *item)
{
    if (worklist->count == 0) {
        return false;
    }
    uint64_t *heap = worklist->heap;
    worklist->current = heap[0];
    uint64_t last = heap[--worklist->count];
    size_t place = 0;
    for (size_t child = 1; child < worklist->count; child = 2 * place + 1) {
        child += child + 1 < worklist->count && heap[child + 1] < heap[child];
        if (heap[child] >= last) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = last;
    *item = (uint32_t)worklist->current;
    worklist->is_queued[*item] = false;
    return true;
}

// The edges are gone through twice: to count each item's readers, and to list them.
typedef struct {
    ForwardFlow *flow;
    uint32_t reader;
} EdgeWalk;

static void add_edge(EdgeWalk *walk, uint32_t source)
{
    ForwardFlow *flow = walk->flow;
    if (flow->readers == NULL) {
        flow->first_reader[source]++;
    } else {
        flow->readers[--flow->first_reader[source]] = walk->reader;
    }
}

static void add_root_edge(void *context, NetId *net)
{
    add_edge(context, *net);
}

static void walk_edges(ForwardFlow *flow)
{
    const Netlist *netlist = flow->netlist;
    uint32_t first_register = (uint32_t)netlist->nets.count;
    uint32_t first_memory = first_register + (uint32_t)netlist->registers.count;
    EdgeWalk walk = {flow, 0};
    for (; walk.reader < first_register; walk.reader++) {
        const Net *net = &netlist->nets.items[walk.reader];
        for (uint32_t position = 0; position < net->operand_count; position++) {
            add_edge(&walk, net->operands[position]);
        }
        if (net->operation == NET_REGISTER) {
            add_edge(&walk, first_register + net->parameter);
        } else if (net->operation == NET_MEMORY_READ) {
            add_edge(&walk, first_memory + net->parameter);
        }
    }
    for (size_t index = 0; index < netlist->registers.count; index++, walk.reader++) {
        visit_register_inputs(&netlist->registers.items[index], add_root_edge, &walk);
    }
    for (size_t index = 0; index < netlist->memories.count; index++, walk.reader++) {
        visit_memory_inputs(&netlist->memories.items[index], add_root_edge, &walk);
    }
}

ForwardFlow flow_start(Arena *arena, const Netlist *netlist, ForwardRules rules)
{
    size_t count = netlist->nets.count + netlist->registers.count + netlist->memories.count;
    ForwardFlow flow = {netlist, rules, worklist_create(arena, count),
                        ARENA_ARRAY(arena, uint32_t, count + 1), NULL};
    walk_edges(&flow);
    for (size_t item = 0; item < count; item++) {
        flow.first_reader[item + 1] += flow.first_reader[item];
    }
    flow.readers = ARENA_ARRAY(arena, uint32_t, flow.first_reader[count]);
    walk_edges(&flow);
    for (uint32_t item = 0; item < count; item++) {
        if (item < netlist->nets.count) {
            rules.update_net(rules.context, item);
        } else {
            worklist_add(&flow.worklist, item);
        }
    }
    return flow;
}

void flow_add_register(ForwardFlow *flow, uint32_t index)
{
    worklist_add(&flow->worklist, (uint32_t)flow->netlist->nets.count + index);
}

static bool update(const ForwardFlow *flow, uint32_t item)
{
    const ForwardRules *rules = &flow->rules;
    uint32_t first_register = (uint32_t)flow->netlist->nets.count;
    uint32_t first_memory = first_register + (uint32_t)flow->netlist->registers.count;
    if (item < first_register) {
        return rules->update_net(rules->context, item);
    }
    if (item < first_memory) {
        return rules->update_register(rules->context, item - first_register);
    }
    return rules->update_memory != NULL &&
           rules->update_memory(rules->context, item - first_memory);
}

bool flow_settle(ForwardFlow *flow)
{
    bool has_changed = false;
    uint32_t item = 0;
    while (worklist_take(&flow->worklist, &item)) {
        if (!update(flow, item)) {
            continue;
        }
        has_changed = true;
        for (uint32_t at = flow->first_reader[item]; at < flow->first_reader[item + 1]; at++) {
            worklist_add(&flow->worklist, flow->readers[at]);
        }
    }
    return has_changed;
}
