// Turns an operation on two constants into its result.
#include "compiler/netlist/builder/builder.h"

static bool reads_signed(NetOperation operation)
{
    return operation == NET_DIVIDE_SIGNED || operation == NET_REMAINDER_SIGNED ||
           operation == NET_LESS_SIGNED;
}

// The caller wraps the result. Constant shifts never come here: they become wiring.
static void evaluate(mpz_ptr result, NetOperation operation, mpz_srcptr left, mpz_srcptr right)
{
    switch (operation) {
    case NET_AND:
        mpz_and(result, left, right);
        break;
    case NET_OR:
        mpz_ior(result, left, right);
        break;
    case NET_XOR:
        mpz_xor(result, left, right);
        break;
    case NET_ADD:
        mpz_add(result, left, right);
        break;
    case NET_SUBTRACT:
        mpz_sub(result, left, right);
        break;
    case NET_MULTIPLY:
        mpz_mul(result, left, right);
        break;
    case NET_DIVIDE:
    case NET_DIVIDE_SIGNED:
        mpz_tdiv_q(result, left, right);
        break;
    case NET_REMAINDER:
    case NET_REMAINDER_SIGNED:
        mpz_tdiv_r(result, left, right);
        break;
    case NET_EQUAL:
        mpz_set_ui(result, mpz_cmp(left, right) == 0);
        break;
    default:
        mpz_set_ui(result, mpz_cmp(left, right) < 0);
        break;
    }
}

NetId make_binary(Builder *builder, NetOperation operation, NetId left, NetId right)
{
    uint32_t operand_width = net_width(builder, left);
    bool compares = operation == NET_EQUAL || operation == NET_LESS || operation == NET_LESS_SIGNED;
    uint32_t width = compares ? 1 : operand_width;
    if (net_constant(builder, left) == NULL || net_constant(builder, right) == NULL) {
        return make_exactly(builder, (Net){.operation = operation,
                                           .width = width,
                                           .operand_count = 2,
                                           .operands = (NetId[]){left, right}});
    }
    mpz_t first;
    mpz_t second;
    mpz_init_set(first, net_constant(builder, left));
    mpz_init_set(second, net_constant(builder, right));
    if (reads_signed(operation)) {
        integer_to_signed(first, net_constant(builder, left), operand_width);
        integer_to_signed(second, net_constant(builder, right), operand_width);
    }
    evaluate(first, operation, first, second);
    NetId result = make_constant(builder, width, first);
    mpz_clears(first, second, NULL);
    return result;
}
