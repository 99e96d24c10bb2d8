#include "sim/wave/traits.h"

static StreamTraits of_operation(const Node *node, const StreamTraits *known)
{
    StreamTraits traits = {.always_has = true};
    for (uint32_t position = 0; position < node->operand_count; position++) {
        StreamTraits operand = known[node->operands[position]->index];
        traits.always_has = traits.always_has && operand.always_has;
        traits.always_fires = traits.always_fires || operand.always_fires;
        traits.is_event = traits.is_event || operand.is_event;
    }
    traits.always_fires = traits.always_fires && traits.always_has;
    traits.is_event = traits.is_event && !traits.always_fires;
    return traits;
}

static bool some_arm_always_gives(const Node *node, const StreamTraits *known)
{
    for (uint32_t arm = 0; arm < node_arm_count(node); arm++) {
        const Node *match = node_arm_match(node, arm);
        if (!known[node_arm_result(node, arm)->index].always_has) {
            return false;
        }
        if (match->kind == NODE_CONSTANT && mpz_sgn(match->constant) != 0) {
            return true;
        }
    }
    return false;
}

// A guess, which costs at most a strobe. Several arms are taken to cover all cases, since there is
// a warning where they plainly do not.
static bool seems_to_skip(const Node *node, const StreamTraits *known)
{
    StreamTraits trigger = known[node->operands[0]->index];
    if (node->kind == NODE_THEN) {
        return !trigger.always_fires || known[node->operands[1]->index].is_event;
    }
    bool skips = node_arm_count(node) == 1 ||
                 (node_is_in_body(node) ? trigger.is_event : !trigger.always_fires);
    for (uint32_t arm = 0; arm < node_arm_count(node); arm++) {
        skips = skips || known[node_arm_result(node, arm)->index].is_event;
    }
    return skips;
}

static StreamTraits of_snapshot(const Node *node, const StreamTraits *known)
{
    StreamTraits trigger = known[node->operands[0]->index];
    bool is_when = node->kind == NODE_WHEN;
    bool is_taken = is_when && node_is_in_body(node) ? trigger.always_has : trigger.always_fires;
    bool gives =
        is_when ? some_arm_always_gives(node, known) : known[node->operands[1]->index].always_has;
    bool is_steady = is_taken && gives;
    return (StreamTraits){is_steady, is_steady, !is_steady && seems_to_skip(node, known)};
}

static StreamTraits of_node(const Node *node, const StreamTraits *known)
{
    switch (node->kind) {
    case NODE_INPUT:
    case NODE_CLOCK:
    case NODE_FIRED:
    case NODE_BUFFER_FULL:
        return (StreamTraits){.always_has = true, .always_fires = true};
    case NODE_CONSTANT:
    case NODE_IS_TRUE:
        return (StreamTraits){.always_has = true};
    case NODE_HOLD:
        return (StreamTraits){.always_has = node->power_on != NULL};
    case NODE_HOLD_NAME:
        return (StreamTraits){.always_has = node->operands[0]->power_on != NULL};
    case NODE_OPERATION:
    case NODE_MEMORY_READ:
    case NODE_ENTER:
        return of_operation(node, known);
    case NODE_THEN:
    case NODE_WHEN:
        return of_snapshot(node, known);
    case NODE_BINDING:
        return (StreamTraits){.always_has = known[node->operands[0]->index].always_has};
    default:
        return (StreamTraits){.is_event = true};
    }
}

const StreamTraits *stream_traits(Arena *arena, const Graph *graph)
{
    StreamTraits *known = ARENA_ARRAY(arena, StreamTraits, graph->nodes.count);
    for (size_t index = 0; index < graph->nodes.count; index++) {
        known[index] = of_node(graph->nodes.items[index], known);
    }
    return known;
}
