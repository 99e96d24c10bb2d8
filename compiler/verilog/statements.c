// Writes signals: continuous assignments, and `always` blocks of `if` and `case`.
#include "compiler/verilog/writer.h"

enum {
    LONGEST_SHARED_LINE = 48 // of an `if` that its assignment follows on the same line
};

static void write_choice(Writer *writer, const Target *target, NetId id);

void write_assignment(Writer *writer, const Target *target, NetId id)
{
    if (writer->plans[id].form == FORM_BRANCH) {
        write_choice(writer, target, id);
        return;
    }
    text_format(&writer->line, "%s %s ", target->identifier, target->symbol);
    print_value(writer, id, target->type);
    line_write(writer, ";");
}

void print_if(Writer *writer, NetId condition)
{
    text_append(&writer->line, "if (");
    print_value(writer, condition, NULL);
    text_append(&writer->line, ")");
}

bool make_room_for_assignment(Writer *writer)
{
    bool is_long = writer->line.length > LONGEST_SHARED_LINE;
    if (is_long) {
        line_open(writer, "");
    } else {
        text_append(&writer->line, " ");
    }
    return is_long;
}

void write_clause(Writer *writer, const Target *target, NetId id, bool has_else)
{
    if (writer->plans[id].form != FORM_BRANCH) {
        bool is_indented = make_room_for_assignment(writer);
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

bool is_written_as_if(const Writer *writer, NetId id)
{
    return writer->plans[id].form == FORM_BRANCH && net_at(writer, id)->operation == NET_MUX;
}

void write_else(Writer *writer, const Target *target, NetId id)
{
    if (is_written_as_if(writer, id)) {
        text_append(&writer->line, " ");
        write_choice(writer, target, id);
    } else {
        write_clause(writer, target, id, false);
    }
}

void write_case_arm(Writer *writer, const Target *target, NetId id)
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
