// Streams that fire less or more often than their writer thinks: `hold-written-once`,
// `frozen-when` and `restarted-every-tick`.
#include "compiler/graph/warnings/analysis.h"

enum {
    MOST_STEPS = 256
};

// Whether the node can fire in its scope's first tick only. A timeout also fires once, but a
// register that records one is ordinary.
static uint64_t transfer_first_only(const Analysis *analysis, const uint64_t *facts,
                                    const Node *node)
{
    (void)analysis;
    switch (node->kind) {
    case NODE_CONSTANT:
    case NODE_SKIP:
        return true;
    case NODE_HOLD_NAME:
        return node->operands[0]->operands[0]->kind == NODE_SKIP;
    case NODE_THEN:
    case NODE_WHEN:
    case NODE_FILTER:
    case NODE_ENTER:
        return facts[node->operands[0]->index];
    case NODE_OPERATION:
    case NODE_LATEST:
        for (uint32_t i = 0; i < node->operand_count; i++) {
            if (facts[node->operands[i]->index] == 0) {
                return false;
            }
        }
        return true;
    default:
        return false;
    }
}

void check_holds_written_once(Analysis *analysis)
{
    const uint64_t *is_first_only = solve_dataflow(analysis, transfer_first_only, false);
    for (size_t i = 0; i < analysis->graph->nodes.count; i++) {
        const Node *hold = analysis->graph->nodes.items[i];
        if (hold->kind != NODE_HOLD || hold->operands[1]->kind == NODE_SKIP ||
            is_first_only[hold->operands[1]->index] == 0) {
            continue;
        }
        analysis->is_blamed[hold->operands[1]->index] = true;
        Diagnostic *warning = warn_once(analysis, "hold-written-once", hold->span,
                                        "this HOLD's update fires only once, in the first tick: a "
                                        "register does not trigger itself");
        if (warning != NULL) {
            diagnostic_hint(warning, "to update it in every tick, wrap the update in "
                                     "`PASSED.clk |> THEN { ... }`");
        }
    }
}

// The registers that a selector is calculated from.
typedef struct {
    const Node *registers[MOST_STEPS];
    size_t count;
    int steps_left;
    const Coverage *coverage;
} Sources;

static const Node *register_of(const Node *node)
{
    return node->kind == NODE_HOLD_NAME ? node->operands[0] : node;
}

static bool is_pure(const Node *node)
{
    return node->kind == NODE_OPERATION || node->kind == NODE_ENTER ||
           node->kind == NODE_CONSTANT || node->kind == NODE_SKIP;
}

// A WHEN that always gives a value, such as one that decodes a state. One that can give SKIP makes
// an event, and sampling on an event is ordinary.
static bool is_decoder(const Sources *sources, const Node *node)
{
    if (node->kind != NODE_WHEN || sources->coverage[node->index] != COVERAGE_COMPLETE) {
        return false;
    }
    for (uint32_t arm = 0; arm < node_arm_count(node); arm++) {
        if (node_arm_result(node, arm)->kind != NODE_CONSTANT) {
            return false;
        }
    }
    return true;
}

// False if the node comes from anything but registers and constants.
static bool collect_registers(Sources *sources, const Node *node)
{
    if (--sources->steps_left < 0) {
        return false;
    }
    if (register_of(node)->kind == NODE_HOLD) {
        sources->registers[sources->count++] = register_of(node);
        return true;
    }
    if (is_decoder(sources, node)) {
        return collect_registers(sources, node->operands[0]);
    }
    for (uint32_t i = 0; is_pure(node) && i < node->operand_count; i++) {
        if (!collect_registers(sources, node->operands[i])) {
            return false;
        }
    }
    return is_pure(node);
}

// Whether the node can change without the selector firing.
static bool changes_apart(Sources *sources, const Node *node)
{
    if (--sources->steps_left < 0) {
        return false;
    }
    if (node->kind == NODE_THEN || node->kind == NODE_WHEN) {
        return changes_apart(sources, node->operands[0]);
    }
    if (!is_pure(node)) {
        size_t i = 0;
        while (i < sources->count && sources->registers[i] != register_of(node)) {
            i++;
        }
        return i == sources->count;
    }
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (changes_apart(sources, node->operands[i])) {
            return true;
        }
    }
    return false;
}

// For each THEN and WHEN that stands in a scope, what its bodies read from outside.
static const NodeList *find_sampled(const Analysis *analysis)
{
    const Graph *graph = analysis->graph;
    const Node **samplers = ARENA_ARRAY(analysis->arena, const Node *, graph->regions.count);
    for (size_t i = 0; i < graph->regions.count; i++) {
        const Region *region = graph->regions.items[i];
        if (region->kind == REGION_BODY) {
            bool is_outermost = region->parent->kind != REGION_BODY;
            samplers[i] = is_outermost ? region->owner : samplers[region->parent->index];
        }
    }
    NodeList *sampled = ARENA_ARRAY(analysis->arena, NodeList, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        bool is_in_body = node_is_in_body(node);
        const Node *sampler = is_in_body ? samplers[node->region->index] : node;
        for (uint32_t k = 0;
             sampler != NULL && sampler->kind == NODE_WHEN && k < node->operand_count; k++) {
            Node *operand = node->operands[k];
            if ((is_in_body || passes_operand_on(node, k)) && !node_is_in_body(operand)) {
                VECTOR_PUSH(analysis->arena, &sampled[sampler->index], operand);
            }
        }
    }
    return sampled;
}

static void report_frozen(Analysis *analysis, const Node *when, const Sources *sources,
                          const Node *stale)
{
    const char *name = stale->kind == NODE_INPUT ? analysis->graph->inputs.items[stale->input].name
                       : stale->is_named         ? stale->path
                                                 : NULL;
    const char *what =
        name == NULL ? "what its arms read" : arena_format(analysis->arena, "`%s`", name);
    const char *cause = sources->count == 0
                            ? "its selector is a constant, which fires only once"
                            : "its selector fires only when its register is written";
    Diagnostic *warning = warn_once(analysis, "frozen-when", when->span,
                                    "this WHEN is frozen and does not follow %s: %s", what, cause);
    if (warning == NULL) {
        return;
    }
    if (sources->count > 0) {
        diagnostic_note(warning, sources->registers[0]->span,
                        "this register is not written in every tick");
    }
    diagnostic_hint(warning, sources->count == 0
                                 ? "write WHILE, which picks its arm at compile time"
                                 : "write WHILE, which switches a tick later, or put the WHEN "
                                   "inside `PASSED.clk |> THEN { ... }`");
}

static void check_when(Analysis *analysis, const Node *when, const NodeList *sampled)
{
    Sources sources;
    sources.count = 0;
    sources.coverage = analysis->coverage;
    sources.steps_left = MOST_STEPS;
    if (!collect_registers(&sources, when->operands[0])) {
        return;
    }
    for (size_t i = 0; i < sampled->count; i++) {
        sources.steps_left = MOST_STEPS;
        if (changes_apart(&sources, sampled->items[i])) {
            report_frozen(analysis, when, &sources, sampled->items[i]);
            return;
        }
    }
}

void check_frozen_whens(Analysis *analysis)
{
    const uint64_t *is_steady = find_perhaps_steady(analysis);
    const NodeList *sampled = find_sampled(analysis);
    for (size_t i = 0; i < analysis->graph->nodes.count; i++) {
        const Node *node = analysis->graph->nodes.items[i];
        if (sampled[i].count > 0 && !analysis->is_blamed[i] &&
            is_steady[node->operands[0]->index] == 0) {
            check_when(analysis, node, &sampled[i]);
        }
    }
}

void check_restarted_streams(Analysis *analysis)
{
    const uint64_t *is_steady = find_surely_steady(analysis);
    for (size_t i = 0; i < analysis->graph->nodes.count; i++) {
        const Node *node = analysis->graph->nodes.items[i];
        bool waits = node->kind == NODE_DEBOUNCE && node->ticks > 1;
        if ((!waits && node->kind != NODE_PULSES) || is_steady[node->operands[0]->index] == 0) {
            continue;
        }
        Diagnostic *warning = warn_once(
            analysis, "restarted-every-tick", node->span,
            "the input of this %s fires in every tick, so it starts again each time and %s",
            node_name(node), waits ? "never fires" : "never counts past 0");
        if (warning != NULL) {
            diagnostic_hint(warning, "put `|> Stream/distinct()` in front, so that only a change "
                                     "starts it");
        }
    }
}
