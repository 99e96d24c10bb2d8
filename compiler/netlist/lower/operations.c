// Turns the graph's operations on bits into the netlist's smaller set.
#include "compiler/netlist/lower/lowering.h"

static NetId build_saturating(Builder *builder, bool adds, bool is_signed, NetId left, NetId right)
{
    uint32_t width = net_width(builder, left);
    NetId (*extend)(Builder *, NetId, uint32_t) = is_signed ? build_resize_signed : build_resize;
    left = extend(builder, left, width + 1);
    right = extend(builder, right, width + 1);
    NetId exact = adds ? build_add(builder, left, right) : build_subtract(builder, left, right);
    NetId wrapped = build_slice(builder, exact, 0, width);
    NetId carry = build_top_bit(builder, exact);
    if (!is_signed) {
        NetId limit = adds ? build_ones(builder, width) : build_number(builder, width, 0);
        return build_mux(builder, carry, limit, wrapped);
    }
    NetId lowest = build_placed(builder, build_bit(builder, true), width - 1, width);
    NetId limit = build_mux(builder, carry, lowest, build_not(builder, lowest));
    NetId overflows = build_xor(builder, carry, build_top_bit(builder, wrapped));
    return build_mux(builder, overflows, limit, wrapped);
}

static NetId rotate_left_by(Builder *builder, NetId value, uint32_t amount)
{
    uint32_t width = net_width(builder, value);
    if (amount % width == 0) {
        return value;
    }
    NetId high = build_slice(builder, value, 0, width - amount);
    return build_pair(builder, high, build_slice(builder, value, width - amount, amount));
}

// A barrel: bit k of the amount turns the value by 2^k, modulo its width.
static NetId build_rotation(Builder *builder, bool turns_left, NetId value, NetId amount)
{
    uint32_t width = net_width(builder, value);
    uint32_t stages = net_unsigned_width(builder, amount);
    if (stages > bits_for(width)) {
        NetId modulus = build_number(builder, net_width(builder, amount), width);
        amount = build_division(builder, NET_REMAINDER, amount, modulus);
        stages = bits_for(width - 1);
    }
    uint32_t step = 1 % width;
    for (uint32_t stage = 0; stage < stages; stage++) {
        NetId turned = rotate_left_by(builder, value, turns_left ? step : width - step);
        value = build_mux(builder, build_slice(builder, amount, stage, 1), turned, value);
        step = 2 * step % width;
    }
    return value;
}

static NetId build_set_bit(Builder *builder, NetId whole, NetId index, NetId bit)
{
    uint32_t width = net_width(builder, whole);
    mpz_srcptr fixed = net_constant(builder, index);
    if (fixed != NULL) {
        return mpz_cmp_ui(fixed, width) < 0
                   ? build_set_slice(builder, whole, bit, (uint32_t)mpz_get_ui(fixed))
                   : whole;
    }
    NetId mask = build_shift(builder, NET_SHIFT_LEFT, build_number(builder, width, 1), index);
    NetId set = build_or(builder, whole, mask);
    return build_mux(builder, bit, set, build_and_not(builder, whole, mask));
}

static NetId build_reversal(Lowering *lowering, NetId value)
{
    uint32_t width = net_width(lowering->builder, value);
    NetId *bits = ARENA_ARRAY(lowering->arena, NetId, width);
    for (uint32_t bit = 0; bit < width; bit++) {
        bits[bit] = build_slice(lowering->builder, value, bit, 1);
    }
    return build_concatenation(lowering->builder, bits, width);
}

static NetId build_count_ones(Builder *builder, NetId value, uint32_t low, uint32_t width)
{
    if (width == 1) {
        return build_slice(builder, value, low, 1);
    }
    NetId lower = build_count_ones(builder, value, low, width / 2);
    NetId upper = build_count_ones(builder, value, low + width / 2, width - width / 2);
    lower = build_resize(builder, lower, bits_for(width));
    return build_add(builder, build_resize(builder, upper, bits_for(width)), lower);
}

// A binary search, which finds a bit of the count at each step. Ones after the value stop it.
static NetId build_leading_zeros(Builder *builder, NetId value)
{
    uint32_t width = net_width(builder, value);
    uint32_t padded = UINT32_C(1) << bits_for(width);
    NetId rest = build_pair(builder, value, build_ones(builder, padded - width));
    NetId count = NO_NET;
    for (uint32_t half = padded / 2; half > 0; half /= 2) {
        NetId upper = build_slice(builder, rest, half, half);
        NetId is_empty = build_equals_number(builder, upper, 0);
        rest = build_mux(builder, is_empty, build_slice(builder, rest, 0, half), upper);
        count = build_pair(builder, count, is_empty);
    }
    return count;
}

static NetId lower_unary(Lowering *lowering, const Node *node, NetId value)
{
    Builder *builder = lowering->builder;
    uint32_t width = node->type->width;
    uint32_t operand_width = net_width(builder, value);
    switch (node->operation) {
    case OPERATION_NOT:
        return build_not(builder, value);
    case OPERATION_NEGATE:
        return build_subtract(builder, build_number(builder, width, 0), value);
    case OPERATION_RESIZE:
        return node->operands[0]->type->is_signed ? build_resize_signed(builder, value, width)
                                                  : build_resize(builder, value, width);
    case OPERATION_SIGN_EXTEND:
        return build_resize_signed(builder, value, width);
    case OPERATION_SLICE:
        return build_slice(builder, value, node->parameter, width);
    case OPERATION_REVERSE:
        return build_reversal(lowering, value);
    case OPERATION_REDUCE_AND:
        return build_equal(builder, value, build_ones(builder, operand_width));
    case OPERATION_REDUCE_OR:
        return build_not(builder, build_equals_number(builder, value, 0));
    case OPERATION_REDUCE_XOR:
        return build_reduce_xor(builder, value);
    case OPERATION_COUNT_ONES:
        return build_resize(builder, build_count_ones(builder, value, 0, operand_width), width);
    case OPERATION_LEADING_ZEROS:
        return build_resize(builder, build_leading_zeros(builder, value), width);
    default:
        return build_resize(builder, value, width);
    }
}

static NetId lower_binary(Builder *builder, const Node *node, NetId left, NetId right)
{
    bool is_signed = node->operands[0]->type->is_signed;
    switch (node->operation) {
    case OPERATION_AND:
        return build_and(builder, left, right);
    case OPERATION_OR:
        return build_or(builder, left, right);
    case OPERATION_XOR:
        return build_xor(builder, left, right);
    case OPERATION_ADD:
        return build_add(builder, left, right);
    case OPERATION_SUBTRACT:
        return build_subtract(builder, left, right);
    case OPERATION_MULTIPLY:
        return build_multiply(builder, left, right);
    case OPERATION_DIVIDE:
        return build_division(builder, is_signed ? NET_DIVIDE_SIGNED : NET_DIVIDE, left, right);
    case OPERATION_REMAINDER:
        return build_division(builder, is_signed ? NET_REMAINDER_SIGNED : NET_REMAINDER, left,
                              right);
    case OPERATION_ADD_SATURATING:
        return build_saturating(builder, true, is_signed, left, right);
    case OPERATION_SUBTRACT_SATURATING:
        return build_saturating(builder, false, is_signed, left, right);
    case OPERATION_LESS:
        return (is_signed ? build_less_signed : build_less)(builder, left, right);
    case OPERATION_LESS_UNSIGNED:
        return build_less(builder, left, right);
    case OPERATION_LESS_SIGNED:
        return build_less_signed(builder, left, right);
    case OPERATION_SHIFT_DOWN:
        return build_shift(builder, is_signed ? NET_SHIFT_RIGHT_SIGNED : NET_SHIFT_RIGHT, left,
                           right);
    case OPERATION_SHIFT_LEFT:
        return build_shift(builder, NET_SHIFT_LEFT, left, right);
    case OPERATION_SHIFT_RIGHT:
        return build_shift(builder, NET_SHIFT_RIGHT, left, right);
    case OPERATION_SHIFT_RIGHT_ARITHMETIC:
        return build_shift(builder, NET_SHIFT_RIGHT_SIGNED, left, right);
    case OPERATION_ROTATE_LEFT:
    case OPERATION_ROTATE_RIGHT:
        return build_rotation(builder, node->operation == OPERATION_ROTATE_LEFT, left, right);
    case OPERATION_GET_BIT:
        return build_slice(builder, build_shift(builder, NET_SHIFT_RIGHT, left, right), 0, 1);
    default:
        return build_set_slice(builder, left, right, node->parameter);
    }
}

Value lower_operation(Lowering *lowering, const Node *node, const Value *operands)
{
    if (is_structural(node->operation)) {
        return lower_structural(lowering, node, operands);
    }
    NetId *bits = ARENA_ARRAY(lowering->arena, NetId, node->operand_count);
    for (uint32_t position = 0; position < node->operand_count; position++) {
        bits[position] =
            value_bits(lowering->values, node->operands[position]->type, operands[position]);
    }
    NetId result = NO_NET;
    if (node->operation == OPERATION_CONCATENATE) {
        result = build_concatenation(lowering->builder, bits, node->operand_count);
    } else if (node->operation == OPERATION_SET_BIT) {
        result = build_set_bit(lowering->builder, bits[0], bits[1], bits[2]);
    } else if (node->operand_count == 1) {
        result = lower_unary(lowering, node, bits[0]);
    } else {
        result = lower_binary(lowering->builder, node, bits[0], bits[1]);
    }
    return value_of_bits(lowering->values, node->type, result);
}
