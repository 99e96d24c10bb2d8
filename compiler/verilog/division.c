// Declares functions for division and remainder that are defined for every input.
//
// Verilog's own operators give x for a zero divisor, and simulators disagree about the most
// negative value over -1. Past one machine word they also crash or hang, so there the functions
// spell out long division, which is the circuit that synthesis would build anyway. Yosys also
// gets through that several times sooner than through a wide operator on two full operands.
#include "compiler/base/embedded.h"
#include "compiler/verilog/writer.h"

enum {
    WIDEST_OPERATOR = 64,
    WIDEST_RUN_TIME_OPERATOR = 16,
};

typedef struct {
    uint32_t width;
    bool is_signed;
    bool wants_remainder;
    bool is_long;
} Division;

bool division_is_plain(const Writer *writer, const Net *net)
{
    const Net *divisor = net_at(writer, net->operands[1]);
    return (net->operation == NET_DIVIDE || net->operation == NET_REMAINDER) &&
           net->width <= WIDEST_OPERATOR && divisor->operation == NET_CONSTANT &&
           mpz_sgn(divisor->constant) != 0;
}

static const char *template_for(Division division)
{
    if (division.is_signed) {
        return division.wants_remainder ? "verilog/remainder_signed.v" : "verilog/divide_signed.v";
    }
    if (division.is_long) {
        return "verilog/long_division.v";
    }
    return division.wants_remainder ? "verilog/remainder.v" : "verilog/divide.v";
}

static const char *declare(Writer *writer, Division division)
{
    Arena *arena = writer->arena;
    const char *key = arena_format(arena, "%s%s%s_%u", division.is_long ? "long_" : "",
                                   division.wants_remainder ? "modulo" : "divide",
                                   division.is_signed ? "_signed" : "", division.width);
    const char *name = table_get_named(&writer->declared, key);
    if (name != NULL) {
        return name;
    }
    name = name_claim(&writer->names, key);
    table_put_named(arena, &writer->declared, key, (void *)name);
    Division of_magnitudes = division;
    of_magnitudes.is_signed = false;
    const char *quotient = local_name(writer, "quotient");
    const char *remainder = local_name(writer, "remainder");
    TemplateField fields[] = {
        {"NAME", name},
        {"UNSIGNED", division.is_signed ? declare(writer, of_magnitudes) : ""},
        {"WIDTH", arena_format(arena, "%u", division.width)},
        {"TOP", arena_format(arena, "%u", division.width - 1)},
        {"DIVIDEND", local_name(writer, "dividend")},
        {"DIVISOR", local_name(writer, "divisor")},
        {"QUOTIENT", quotient},
        {"REMAINDER", remainder},
        {"STEP", local_name(writer, "step")},
        {"RESULT", division.wants_remainder ? remainder : quotient},
    };
    template_fill(&writer->functions, template_for(division), fields, COUNT_OF(fields));
    text_append(&writer->functions, "\n");
    return name;
}

// Synthesis shrinks its own operator to the bits that such an operand really has.
static bool may_be_narrow(const Writer *writer, NetId id)
{
    NetOperation operation = net_at(writer, id)->operation;
    return operation == NET_CONSTANT || operation == NET_CONCATENATE ||
           operation == NET_SIGN_EXTEND;
}

const char *division_function(Writer *writer, const Net *net)
{
    NetOperation operation = net->operation;
    bool may_shrink =
        may_be_narrow(writer, net->operands[0]) || may_be_narrow(writer, net->operands[1]);
    Division division = {
        .is_long = net->width > (may_shrink ? WIDEST_OPERATOR : WIDEST_RUN_TIME_OPERATOR),
        .width = net->width,
        .is_signed = operation == NET_DIVIDE_SIGNED || operation == NET_REMAINDER_SIGNED,
        .wants_remainder = operation == NET_REMAINDER || operation == NET_REMAINDER_SIGNED,
    };
    return declare(writer, division);
}
