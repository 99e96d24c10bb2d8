// Writes signals and registers: continuous assignments, and `always` blocks of `if` and `case`.
#include "compiler/verilog/writer.h"

enum {
    LONGEST_SHARED_LINE = 48,
    MOST_REGISTERS_IN_BLOCK = 32, // Yosys is slow on very long blocks
};

typedef struct {
    const char *identifier;
    const char *symbol; // "=" or "<="
    const Type *type;
} Target;

static void write_choice(Writer *writer, const Target *target, NetId id);

static void write_assignment(Writer *writer, const Target *target, NetId id)
{
    if (writer->plans[id].form == FORM_BRANCH) {
        write_choice(writer, target, id);
        return;
    }
    text_format(&writer->line, "%s %s ", target->identifier, target->symbol);
    print_value(writer, id, target->type);
    line_write(writer, ";");
}

static void print_if(Writer *writer, NetId condition)
{
    text_append(&writer->line, "if (");
    print_value(writer, condition, NULL);
    text_append(&writer->line, ")");
}

// A lone assignment follows its `if` on the same line, unless that is long already.
static bool make_room(Writer *writer)
{
    bool is_long = writer->line.length > LONGEST_SHARED_LINE;
    if (is_long) {
        line_open(writer, "");
    } else {
        text_append(&writer->line, " ");
    }
    return is_long;
}

// Writes what follows an `if (...)` or an `else`, and begins the next `else` if there is one.
static void write_clause(Writer *writer, const Target *target, NetId id, bool has_else)
{
    if (writer->plans[id].form != FORM_BRANCH) {
        bool is_indented = make_room(writer);
        write_assignment(writer, target, id);
        writer->indent -= is_indented;
        text_append(&writer->line, has_else ? "else" : "");
        return;
    }
    line_open(writer, " begin");
    write_choice(writer, target, id);
    if (has_else) {
        writer->indent--;
        text_append(&writer->line, "end else");
    } else {
        line_close(writer, "end");
    }
}

static bool is_if(const Writer *writer, NetId id)
{
    return writer->plans[id].form == FORM_BRANCH && net_at(writer, id)->operation == NET_MUX;
}

static void write_else(Writer *writer, const Target *target, NetId id)
{
    if (is_if(writer, id)) {
        text_append(&writer->line, " ");
        write_choice(writer, target, id);
    } else {
        write_clause(writer, target, id, false);
    }
}

static void write_case_arm(Writer *writer, const Target *target, NetId id)
{
    if (writer->plans[id].form != FORM_BRANCH) {
        text_append(&writer->line, ": ");
        write_assignment(writer, target, id);
        return;
    }
    line_open(writer, ": begin");
    write_choice(writer, target, id);
    line_close(writer, "end");
}

static void write_case(Writer *writer, const Target *target, const Net *net)
{
    const NetId *operands = net->operands;
    text_append(&writer->line, "case (");
    print_value(writer, operands[0], NULL);
    line_open(writer, ")");
    for (uint32_t key = 2; key < net->operand_count; key += 2) {
        print_value(writer, operands[key], writer->plans[operands[0]].type);
        if (key + 2 < net->operand_count && operands[key + 3] == operands[key + 1]) {
            text_append(&writer->line, ", ");
        } else {
            write_case_arm(writer, target, operands[key + 1]);
        }
    }
    text_append(&writer->line, "default");
    write_case_arm(writer, target, operands[1]);
    line_close(writer, "endcase");
}

static void write_choice(Writer *writer, const Target *target, NetId id)
{
    const Net *net = net_at(writer, id);
    if (net->operation == NET_CASE) {
        write_case(writer, target, net);
        return;
    }
    print_if(writer, net->operands[0]);
    write_clause(writer, target, net->operands[1], true);
    write_else(writer, target, net->operands[2]);
}

static void write_case_signal(Writer *writer, NetId id)
{
    const NetPlan *plan = &writer->plans[id];
    line_gap(writer);
    if (!plan->is_output) {
        line_write(writer, "reg %s%s;", range_of(writer, net_at(writer, id)->width),
                   plan->identifier);
    }
    text_append(&writer->line, "always @* begin");
    line_end_noting(writer, comment_on(writer, plan->span, NULL));
    writer->indent++;
    write_choice(writer, &(Target){plan->identifier, "=", plan->type}, id);
    line_close(writer, "end");
    line_gap(writer);
}

void write_signal(Writer *writer, NetId id)
{
    const Net *net = net_at(writer, id);
    const NetPlan *plan = &writer->plans[id];
    if (net->operation == NET_CASE) {
        write_case_signal(writer, id);
        return;
    }
    if (plan->is_output) {
        text_format(&writer->line, "assign %s = ", plan->identifier);
    } else {
        text_format(&writer->line, "wire %s%s = ", range_of(writer, net->width), plan->identifier);
    }
    print_definition(writer, id);
    text_append(&writer->line, ";");
    line_end_noting(writer, comment_on(writer, plan->span, NULL));
}

static void print_power_on(Writer *writer, const Register *state, const char *symbol)
{
    text_format(&writer->line, "%s %s ", writer->plans[state->output].identifier, symbol);
    print_constant(writer, state->power_on, state->width, state->type);
}

void print_register_declarator(Writer *writer, const Register *state)
{
    const NetPlan *plan = &writer->plans[state->output];
    if (plan->selects_case) {
        text_append(&writer->line, plan->identifier);
    } else {
        print_power_on(writer, state, "=");
    }
}

// A HOLD's own register needs no explaining.
static const char *reason_for(const Register *state)
{
    Node hold = {.kind = NODE_HOLD};
    const char *plain = slot_reason(&(Slot){.kind = SLOT_VALUE, .node = &hold});
    return state->reason != NULL && !text_equal(state->reason, plain) ? state->reason : NULL;
}

void declare_register(Writer *writer, const Register *state)
{
    const NetPlan *plan = &writer->plans[state->output];
    if (!plan->is_output) {
        text_format(&writer->line, "reg %s", range_of(writer, state->width));
        print_register_declarator(writer, state);
        text_append(&writer->line, ";");
        line_end_noting(writer, comment_on(writer, state->span, reason_for(state)));
    }
    if (plan->selects_case) {
        text_append(&writer->line, "initial ");
        print_power_on(writer, state, "=");
        line_write(writer, ";");
    }
}

typedef VECTOR(NetId) NetList;

static void collect_alternatives(Writer *writer, NetId id, NetList *alternatives)
{
    const Net *net = net_at(writer, id);
    if (net->operation == NET_OR && writer->plans[id].form == FORM_INLINE) {
        collect_alternatives(writer, net->operands[0], alternatives);
        collect_alternatives(writer, net->operands[1], alternatives);
    } else {
        VECTOR_PUSH(writer->arena, alternatives, id);
    }
}

// Never takes the last one.
static bool take_alternative(NetList *alternatives, NetId id)
{
    for (size_t i = 0; alternatives->count > 1 && i < alternatives->count; i++) {
        if (alternatives->items[i] == id) {
            alternatives->items[i] = alternatives->items[--alternatives->count];
            return true;
        }
    }
    return false;
}

// `if (a || b) r <= a ? x : y` is written `if (a) r <= x; else if (b) r <= y`.
static void write_enabled(Writer *writer, const Target *target, const Register *state)
{
    NetList reasons = {0};
    collect_alternatives(writer, state->enable, &reasons);
    NetId next = state->next;
    while (is_if(writer, next) && take_alternative(&reasons, net_at(writer, next)->operands[0])) {
        const NetId *operands = net_at(writer, next)->operands;
        print_if(writer, operands[0]);
        write_clause(writer, target, operands[1], true);
        text_append(&writer->line, " ");
        next = operands[2];
    }
    text_append(&writer->line, "if (");
    for (size_t i = 0; i < reasons.count; i++) {
        text_append(&writer->line, i > 0 ? " || " : "");
        if (reasons.count > 1) {
            print_condition(writer, reasons.items[i]);
        } else {
            print_value(writer, reasons.items[i], NULL);
        }
    }
    text_append(&writer->line, ")");
    write_clause(writer, target, next, false);
}

static void write_update(Writer *writer, const Register *state)
{
    Target target = {writer->plans[state->output].identifier, "<=", state->type};
    bool has_reset = !net_has_constant(writer, state->reset, 0);
    if (has_reset) {
        print_if(writer, state->reset);
        bool is_indented = make_room(writer);
        print_power_on(writer, state, "<=");
        line_write(writer, ";");
        writer->indent -= is_indented;
        text_append(&writer->line, "else");
    }
    if (!net_has_constant(writer, state->enable, 1)) {
        text_append(&writer->line, has_reset ? " " : "");
        write_enabled(writer, &target, state);
    } else if (has_reset) {
        write_else(writer, &target, state->next);
    } else {
        write_assignment(writer, &target, state->next);
    }
}

static bool is_same_place(Span left, Span right)
{
    return left.file == right.file && left.start == right.start && left.end == right.end;
}

// The registers of one place in the source, such as the fields of a record, share a block.
void write_registers(Writer *writer)
{
    const Register *registers = writer->netlist->registers.items;
    size_t count = writer->netlist->registers.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        line_gap(writer);
        text_format(&writer->line, "always @(posedge %s) begin", writer->module->clock);
        line_end_noting(writer, comment_on(writer, registers[first].span, NULL));
        writer->indent++;
        while (end < count && end - first < MOST_REGISTERS_IN_BLOCK &&
               is_same_place(registers[end].span, registers[first].span)) {
            write_update(writer, &registers[end++]);
        }
        line_close(writer, "end");
    }
}
