// Writes signals and registers: continuous assignments, and `always` blocks of `if` and `case`.
#include "compiler/verilog/writer.h"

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

static void open_if(Writer *writer, NetId condition)
{
    text_append(&writer->line, "if (");
    print_value(writer, condition, NULL);
    line_open(writer, ") begin");
}

static bool is_if(const Writer *writer, NetId id)
{
    return writer->plans[id].form == FORM_BRANCH && net_at(writer, id)->operation == NET_MUX;
}

// Ends the open `if` with an `else` that assigns the net.
static void write_else(Writer *writer, const Target *target, NetId id)
{
    writer->indent--;
    text_append(&writer->line, "end else ");
    if (is_if(writer, id)) {
        write_choice(writer, target, id);
        return;
    }
    line_open(writer, "begin");
    write_assignment(writer, target, id);
    line_close(writer, "end");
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
    open_if(writer, net->operands[0]);
    write_assignment(writer, target, net->operands[1]);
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

void declare_register(Writer *writer, const Register *state)
{
    const NetPlan *plan = &writer->plans[state->output];
    if (!plan->is_output) {
        text_format(&writer->line, "reg %s%s;", range_of(writer, state->width), plan->identifier);
        line_end_noting(writer, comment_on(writer, state->span, state->reason));
    }
}

static void write_power_on(Writer *writer, const Target *target, const Register *state)
{
    text_format(&writer->line, "%s %s ", target->identifier, target->symbol);
    print_constant(writer, state->power_on, state->width, state->type);
    text_append(&writer->line, ";");
}

static void write_update(Writer *writer, const Target *target, const Register *state)
{
    bool has_reset = !net_has_constant(writer, state->reset, 0);
    bool has_enable = !net_has_constant(writer, state->enable, 1);
    if (has_reset) {
        open_if(writer, state->reset);
        write_power_on(writer, target, state);
        line_end(writer);
    }
    if (has_enable) {
        if (has_reset) {
            writer->indent--;
            text_append(&writer->line, "end else ");
        }
        open_if(writer, state->enable);
        write_assignment(writer, target, state->next);
        line_close(writer, "end");
    } else if (has_reset) {
        write_else(writer, target, state->next);
    } else {
        write_assignment(writer, target, state->next);
    }
}

// The power-on value is an `initial`, not part of the declaration: compiled as SystemVerilog,
// that would be no event, and an `always @*` that reads the register would start out as x.
void write_register(Writer *writer, const Register *state)
{
    const char *identifier = writer->plans[state->output].identifier;
    line_gap(writer);
    text_append(&writer->line, "initial ");
    write_power_on(writer, &(Target){identifier, "=", state->type}, state);
    line_end(writer);
    text_format(&writer->line, "always @(posedge %s) begin", writer->module->clock);
    line_end_noting(writer, comment_on(writer, state->span, NULL));
    writer->indent++;
    write_update(writer, &(Target){identifier, "<=", state->type}, state);
    line_close(writer, "end");
}
