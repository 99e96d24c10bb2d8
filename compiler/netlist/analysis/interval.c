#include "compiler/netlist/analysis/interval.h"

#include <sys/param.h>

static int64_t modulus_of(uint32_t width)
{
    return INT64_C(1) << MIN(width, WIDEST_RANGED);
}

Interval interval_whole(uint32_t width)
{
    return (Interval){0, modulus_of(width) - 1};
}

Interval interval_wrapped(int64_t low, int64_t high, uint32_t width)
{
    int64_t modulus = modulus_of(width);
    if (width > WIDEST_RANGED || high - low >= modulus - 1) {
        return interval_whole(width);
    }
    int64_t top = (int64_t)((uint64_t)high & (uint64_t)(modulus - 1));
    return (Interval){top - (high - low), top};
}

Interval interval_of_constant(mpz_srcptr value, uint32_t width)
{
    if (width > WIDEST_RANGED) {
        return interval_whole(width);
    }
    return (Interval){mpz_get_si(value), mpz_get_si(value)};
}

Interval interval_unsigned(Interval interval, uint32_t width)
{
    return interval.low < 0 ? interval_whole(width) : interval;
}

Interval interval_signed(Interval interval, uint32_t width)
{
    int64_t half = modulus_of(width) / 2;
    if (interval.low >= half) {
        return (Interval){interval.low - 2 * half, interval.high - 2 * half};
    }
    return interval.low >= -half && interval.high < half ? interval : (Interval){-half, half - 1};
}

static Interval hull(Interval one, Interval other)
{
    return (Interval){MIN(one.low, other.low), MAX(one.high, other.high)};
}

Interval interval_join(Interval one, Interval other, uint32_t width)
{
    Interval plain = hull(one, other);
    Interval with_sign = hull(interval_signed(one, width), interval_signed(other, width));
    Interval best = with_sign.high - with_sign.low < plain.high - plain.low ? with_sign : plain;
    return interval_wrapped(best.low, best.high, width);
}

bool interval_contains(Interval interval, int64_t value, uint32_t width)
{
    uint64_t distance = (uint64_t)(value - interval.low) & (uint64_t)(modulus_of(width) - 1);
    return distance <= (uint64_t)(interval.high - interval.low);
}

static Interval truth(bool may_be_false, bool may_be_true)
{
    return (Interval){!may_be_false, may_be_true};
}

static int64_t ones_covering(int64_t value)
{
    return value == 0 ? 0 : modulus_of(bits_for((uint64_t)value)) - 1;
}

static Interval evaluate_bitwise(NetOperation operation, Interval left, Interval right)
{
    if (left.low == left.high && right.low == right.high) {
        int64_t value = operation == NET_AND  ? left.low & right.low
                        : operation == NET_OR ? left.low | right.low
                                              : left.low ^ right.low;
        return (Interval){value, value};
    }
    if (operation == NET_AND) {
        return (Interval){0, MIN(left.high, right.high)};
    }
    return (Interval){operation == NET_OR ? MAX(left.low, right.low) : 0,
                      ones_covering(MAX(left.high, right.high))};
}

static Interval evaluate_product(Interval left, Interval right, uint32_t width)
{
    int64_t limit = modulus_of(WIDEST_RANGED);
    Interval products = {limit, -limit};
    for (int corner = 0; corner < 4; corner++) {
        int64_t product = 0;
        if (__builtin_mul_overflow(corner & 1 ? left.high : left.low,
                                   corner & 2 ? right.high : right.low, &product) ||
            product > limit || product < -limit) {
            return interval_whole(width);
        }
        products = hull(products, (Interval){product, product});
    }
    return interval_wrapped(products.low, products.high, width);
}

// The operands are read as the operation reads them.
static Interval evaluate_division(bool gives_quotient, Interval left, Interval right,
                                  uint32_t width)
{
    if (right.low <= 0) {
        return gives_quotient ? interval_whole(width)
                              : interval_wrapped(MIN(left.low, 0), MAX(left.high, 0), width);
    }
    if (gives_quotient) {
        return interval_wrapped(left.low / (left.low < 0 ? right.low : right.high),
                                left.high / (left.high < 0 ? right.high : right.low), width);
    }
    return interval_wrapped(MAX(MIN(left.low, 0), 1 - right.high),
                            MIN(MAX(left.high, 0), right.high - 1), width);
}

static Interval evaluate_shift(NetOperation operation, Interval value, Interval amount,
                               uint32_t width)
{
    int64_t least = MIN(amount.low, WIDEST_RANGED);
    int64_t most = MIN(amount.high, WIDEST_RANGED);
    if (operation == NET_SHIFT_LEFT) {
        Interval factor = {INT64_C(1) << least, INT64_C(1) << most};
        return amount.high < width ? evaluate_product(value, factor, width) : interval_whole(width);
    }
    value = (operation == NET_SHIFT_RIGHT ? interval_unsigned : interval_signed)(value, width);
    return interval_wrapped(MIN(value.low >> least, value.low >> most),
                            MAX(value.high >> least, value.high >> most), width);
}

static Interval evaluate_equality(const Net *net, const RangeSource *source, Interval left,
                                  Interval right, uint32_t width)
{
    bool meet =
        interval_contains(left, right.low, width) || interval_contains(right, left.low, width);
    if (right.low == right.high && source->rules_out != NULL &&
        source->rules_out(source->context, net->operands[0], right.low)) {
        meet = false;
    }
    return truth(!meet || left.low != left.high || right.low != right.high, meet);
}

static Interval evaluate_binary(const Netlist *netlist, const Net *net, const RangeSource *source)
{
    uint32_t width = netlist->nets.items[net->operands[0]].width;
    uint32_t right_width = netlist->nets.items[net->operands[1]].width;
    if (width > WIDEST_RANGED || right_width > WIDEST_RANGED) {
        return interval_whole(net->width);
    }
    Interval left = source->range_of(source->context, net->operands[0]);
    Interval right = source->range_of(source->context, net->operands[1]);
    NetOperation operation = net->operation;
    bool is_signed = operation == NET_LESS_SIGNED || operation == NET_DIVIDE_SIGNED ||
                     operation == NET_REMAINDER_SIGNED || operation == NET_MULTIPLY;
    Interval first = (is_signed ? interval_signed : interval_unsigned)(left, width);
    Interval second = (is_signed ? interval_signed : interval_unsigned)(right, right_width);
    switch (operation) {
    case NET_AND:
    case NET_OR:
    case NET_XOR:
        return evaluate_bitwise(operation, first, second);
    case NET_ADD:
        return interval_wrapped(left.low + right.low, left.high + right.high, width);
    case NET_SUBTRACT:
        return interval_wrapped(left.low - right.high, left.high - right.low, width);
    case NET_MULTIPLY:
        return evaluate_product(first, second, width);
    case NET_DIVIDE:
    case NET_DIVIDE_SIGNED:
        return evaluate_division(true, first, second, width);
    case NET_REMAINDER:
    case NET_REMAINDER_SIGNED:
        return evaluate_division(false, first, second, width);
    case NET_EQUAL:
        return evaluate_equality(net, source, left, right, width);
    case NET_LESS:
    case NET_LESS_SIGNED:
        return truth(first.high >= second.low, first.low < second.high);
    default:
        return evaluate_shift(operation, left, second, width);
    }
}

static Interval evaluate_unary(const Netlist *netlist, const Net *net, const RangeSource *source)
{
    uint32_t width = netlist->nets.items[net->operands[0]].width;
    if (width > WIDEST_RANGED || net->operation == NET_REDUCE_XOR) {
        return interval_whole(net->width);
    }
    Interval operand = source->range_of(source->context, net->operands[0]);
    if (net->operation == NET_NOT) {
        return interval_wrapped(~operand.high, ~operand.low, width);
    }
    if (net->operation == NET_SIGN_EXTEND) {
        operand = interval_signed(operand, width);
    }
    return interval_wrapped(operand.low >> net->parameter, operand.high >> net->parameter,
                            net->width);
}

static Interval evaluate_concatenation(const Netlist *netlist, const Net *net,
                                       const RangeSource *source)
{
    Interval whole = source->range_of(source->context, net->operands[0]);
    for (uint32_t position = 1; position < net->operand_count; position++) {
        uint32_t width = netlist->nets.items[net->operands[position]].width;
        Interval part =
            interval_unsigned(source->range_of(source->context, net->operands[position]), width);
        whole = (Interval){whole.low * modulus_of(width) + part.low,
                           whole.high * modulus_of(width) + part.high};
    }
    return interval_wrapped(whole.low, whole.high, net->width);
}

static Interval evaluate_mux(const Net *net, const RangeSource *source)
{
    Interval condition = source->range_of(source->context, net->operands[0]);
    Interval result = source->range_of(source->context, net->operands[condition.low == 1 ? 1 : 2]);
    if (condition.low == condition.high) {
        return result;
    }
    return interval_join(result, source->range_of(source->context, net->operands[1]), net->width);
}

static Interval evaluate_case(const Netlist *netlist, const Net *net, const RangeSource *source)
{
    NetId selector = net->operands[0];
    uint32_t width = netlist->nets.items[selector].width;
    bool is_ranged = width <= WIDEST_RANGED;
    Interval keys = source->range_of(source->context, selector);
    int64_t unlisted = keys.high - keys.low + 1;
    Interval result = {0};
    bool has_result = false;
    for (uint32_t index = 0; index <= case_arm_count(net); index++) {
        NetId value = net->operands[1];
        bool is_possible = !is_ranged || unlisted > 0 || !has_result;
        if (index < case_arm_count(net)) {
            CaseArm arm = case_arm(netlist, net, index);
            value = arm.value;
            is_possible = !is_ranged || interval_contains(keys, (int64_t)arm.key, width);
            unlisted -= is_possible;
            is_possible &= source->rules_out == NULL ||
                           !source->rules_out(source->context, selector, (int64_t)arm.key);
        }
        if (is_possible) {
            Interval range = source->range_of(source->context, value);
            result = has_result ? interval_join(result, range, net->width) : range;
            has_result = true;
        }
    }
    return result;
}

Interval interval_evaluate(const Netlist *netlist, const Net *net, const RangeSource *source)
{
    if (net->width > WIDEST_RANGED) {
        return interval_whole(net->width);
    }
    switch (net->operation) {
    case NET_CONCATENATE:
        return evaluate_concatenation(netlist, net, source);
    case NET_MUX:
        return evaluate_mux(net, source);
    case NET_CASE:
        return evaluate_case(netlist, net, source);
    default:
        return (net->operand_count == 1 ? evaluate_unary : evaluate_binary)(netlist, net, source);
    }
}
