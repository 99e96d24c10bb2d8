// Folding rules for bitwise logic and for choices between values.
#include "compiler/base/word.h"
#include "compiler/netlist/builder/builder.h"

static NetId make_unary(Builder *builder, NetOperation operation, uint32_t width, NetId value)
{
    return make_exactly(
        builder,
        (Net){.operation = operation, .width = width, .operand_count = 1, .operands = &value});
}

NetId make_not(Builder *builder, NetId value)
{
    uint32_t width = net_width(builder, value);
    if (net_constant(builder, value) != NULL) {
        return make_binary(builder, NET_XOR, value, make_ones(builder, width));
    }
    if (net_is(builder, value, NET_NOT)) {
        return net_operand(builder, value, 0);
    }
    return make_unary(builder, NET_NOT, width, value);
}

static bool are_opposite(const Builder *builder, NetId one, NetId other)
{
    return (net_is(builder, one, NET_NOT) && net_operand(builder, one, 0) == other) ||
           (net_is(builder, other, NET_NOT) && net_operand(builder, other, 0) == one);
}

static bool combines(const Builder *builder, NetId net, NetOperation operation, NetId operand)
{
    return net_is(builder, net, operation) &&
           (net_operand(builder, net, 0) == operand || net_operand(builder, net, 1) == operand);
}

// a & (a | b) is a, and a & (a & b) is a & b; likewise with the two operations exchanged.
static NetId absorb(const Builder *builder, NetOperation operation, NetId simple, NetId compound)
{
    if (combines(builder, compound, operation == NET_AND ? NET_OR : NET_AND, simple)) {
        return simple;
    }
    return combines(builder, compound, operation, simple) ? compound : NO_NET;
}

static NetId make_and_or(Builder *builder, NetOperation operation, NetId left, NetId right)
{
    put_constant_last(builder, &left, &right);
    bool is_and = operation == NET_AND;
    if (net_is_zero(builder, right)) {
        return is_and ? right : left;
    }
    if (net_is_ones(builder, right) || left == right) {
        return is_and ? left : right;
    }
    if (are_opposite(builder, left, right)) {
        uint32_t width = net_width(builder, left);
        return is_and ? make_number(builder, width, 0) : make_ones(builder, width);
    }
    NetId absorbed = absorb(builder, operation, left, right);
    if (absorbed == NO_NET) {
        absorbed = absorb(builder, operation, right, left);
    }
    return absorbed != NO_NET ? absorbed : make_binary(builder, operation, left, right);
}

NetId make_and(Builder *builder, NetId left, NetId right)
{
    return make_and_or(builder, NET_AND, left, right);
}

NetId make_and_not(Builder *builder, NetId left, NetId right)
{
    return make_and(builder, left, make_not(builder, right));
}

NetId make_or(Builder *builder, NetId left, NetId right)
{
    return make_and_or(builder, NET_OR, left, right);
}

NetId make_xor(Builder *builder, NetId left, NetId right)
{
    put_constant_last(builder, &left, &right);
    if (net_is_zero(builder, right)) {
        return left;
    }
    if (net_is_ones(builder, right)) {
        return make_not(builder, left);
    }
    if (left == right) {
        return make_number(builder, net_width(builder, left), 0);
    }
    return make_binary(builder, NET_XOR, left, right);
}

NetId make_reduce_xor(Builder *builder, NetId value)
{
    if (net_constant(builder, value) != NULL) {
        return make_number(builder, 1, mpz_popcount(net_constant(builder, value)));
    }
    value = make_resize(builder, value, net_unsigned_width(builder, value));
    return net_width(builder, value) == 1 ? value : make_unary(builder, NET_REDUCE_XOR, 1, value);
}

// What an arm of a mux comes to, given that it is only seen while the condition is `truth`.
static NetId arm_given(Builder *builder, NetId arm, NetId condition, bool truth)
{
    if (arm == condition || are_opposite(builder, arm, condition)) {
        return make_bit(builder, (arm == condition) == truth);
    }
    if (net_is(builder, arm, NET_MUX) && net_operand(builder, arm, 0) == condition) {
        return net_operand(builder, arm, truth ? 1 : 2);
    }
    return arm;
}

static NetId make_gate_for_mux(Builder *builder, NetId condition, NetId if_one, NetId if_zero)
{
    if (net_constant(builder, if_one) != NULL) {
        return net_is_ones(builder, if_one)
                   ? make_or(builder, condition, if_zero)
                   : make_and(builder, make_not(builder, condition), if_zero);
    }
    return net_is_ones(builder, if_zero) ? make_or(builder, make_not(builder, condition), if_one)
                                         : make_and(builder, condition, if_one);
}

NetId make_mux(Builder *builder, NetId condition, NetId if_one, NetId if_zero)
{
    if (net_constant(builder, condition) != NULL) {
        return net_is_ones(builder, condition) ? if_one : if_zero;
    }
    if (net_is(builder, condition, NET_NOT)) {
        return make_mux(builder, net_operand(builder, condition, 0), if_zero, if_one);
    }
    if_one = arm_given(builder, if_one, condition, true);
    if_zero = arm_given(builder, if_zero, condition, false);
    if (if_one == if_zero) {
        return if_one;
    }
    uint32_t width = net_width(builder, if_one);
    if (width == 1 &&
        (net_constant(builder, if_one) != NULL || net_constant(builder, if_zero) != NULL)) {
        return make_gate_for_mux(builder, condition, if_one, if_zero);
    }
    return make_exactly(builder, (Net){.operation = NET_MUX,
                                       .width = width,
                                       .operand_count = 3,
                                       .operands = (NetId[]){condition, if_one, if_zero}});
}

uint32_t case_arm_count(const Net *net)
{
    return net->operand_count / 2 - 1;
}

CaseArm case_arm(const Netlist *netlist, const Net *net, uint32_t arm)
{
    const NetId *pair = &net->operands[2 + 2 * arm];
    return (CaseArm){mpz_get_ui(netlist->nets.items[pair[0]].constant), pair[1]};
}

typedef struct {
    NetId selector;
    NetId otherwise;
    const CaseArm *arms;
    size_t count;
} Case;

static NetId value_for_key(const Builder *builder, const Case *choice, NetId key)
{
    uint64_t wanted = mpz_get_ui(net_constant(builder, key));
    size_t low = 0;
    size_t high = choice->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (choice->arms[middle].key == wanted) {
            return choice->arms[middle].value;
        }
        if (choice->arms[middle].key < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return choice->otherwise;
}

// Whether the net is a case that only translates its selector, as a port's tags are translated.
static bool is_small_translation(const Builder *builder, NetId id, size_t most_arms)
{
    const Net *net = net_at(builder, id);
    if (net->operation != NET_CASE || case_arm_count(net) > most_arms ||
        net_is(builder, net->operands[0], NET_CASE)) {
        return false;
    }
    for (uint32_t position = 1; position < net->operand_count; position += 2) {
        if (net_constant(builder, net->operands[position]) == NULL) {
            return false;
        }
    }
    return true;
}

static NetId make_case_through_translation(Builder *builder, const Case *outer)
{
    Net inner = *net_at(builder, outer->selector);
    uint32_t count = case_arm_count(&inner);
    CaseArm *arms = ARENA_ARRAY(builder->storage, CaseArm, count);
    for (uint32_t arm = 0; arm < count; arm++) {
        arms[arm] = case_arm(&builder->netlist, &inner, arm);
        arms[arm].value = value_for_key(builder, outer, arms[arm].value);
    }
    return make_case(builder, inner.operands[0], value_for_key(builder, outer, inner.operands[1]),
                     arms, count);
}

// List positions start at 1, so a selector is often an index plus one. The keys can move instead.
static void move_offset_to_keys(Builder *builder, Case *choice)
{
    uint32_t width = net_width(builder, choice->selector);
    uint64_t offset = mpz_get_ui(net_constant(builder, net_operand(builder, choice->selector, 1)));
    uint64_t mask = low_mask(width);
    while (choice->count > 0 && choice->arms[choice->count - 1].key > mask) {
        choice->count--;
    }
    size_t wrapping = 0;
    while (wrapping < choice->count && choice->arms[wrapping].key < offset) {
        wrapping++;
    }
    CaseArm *arms = ARENA_ARRAY(builder->storage, CaseArm, choice->count);
    for (size_t index = 0; index < choice->count; index++) {
        arms[index] = choice->arms[(index + wrapping) % choice->count];
        arms[index].key = (arms[index].key - offset) & mask;
    }
    choice->arms = arms;
    choice->selector = net_operand(builder, choice->selector, 0);
}

static bool gives_its_selector(const Builder *builder, const Case *choice)
{
    for (size_t arm = 0; arm < choice->count; arm++) {
        mpz_srcptr value = net_constant(builder, choice->arms[arm].value);
        if (value == NULL || mpz_cmp_ui(value, choice->arms[arm].key) != 0) {
            return false;
        }
    }
    return true;
}

// Leaves out the arms that give what `otherwise` gives.
static NetId make_distinct_arms(Builder *builder, const Case *choice)
{
    uint32_t selector_width = net_width(builder, choice->selector);
    NetId *operands = ARENA_ARRAY(builder->storage, NetId, 2 + 2 * choice->count);
    uint32_t count = 0;
    operands[count++] = choice->selector;
    operands[count++] = choice->otherwise;
    for (size_t arm = 0; arm < choice->count; arm++) {
        if (choice->arms[arm].value != choice->otherwise) {
            operands[count++] = make_number(builder, selector_width, choice->arms[arm].key);
            operands[count++] = choice->arms[arm].value;
        }
    }
    if (count == 2) {
        return choice->otherwise;
    }
    if (count == 4) {
        return make_mux(builder, make_equal(builder, choice->selector, operands[2]), operands[3],
                        choice->otherwise);
    }
    return make_exactly(builder, (Net){.operation = NET_CASE,
                                       .width = net_width(builder, choice->otherwise),
                                       .operand_count = count,
                                       .operands = operands});
}

NetId make_case(Builder *builder, NetId selector, NetId otherwise, const CaseArm *arms,
                size_t count)
{
    Case choice = {selector, otherwise, arms, count};
    if (net_constant(builder, selector) != NULL) {
        return value_for_key(builder, &choice, selector);
    }
    if (is_small_translation(builder, selector, 4 * count + 8)) {
        return make_case_through_translation(builder, &choice);
    }
    if (net_adds_constant(builder, selector)) {
        move_offset_to_keys(builder, &choice);
    }
    uint32_t width = net_unsigned_width(builder, choice.selector);
    choice.selector = make_resize(builder, choice.selector, width);
    while (width < 64 && choice.count > 0 && choice.arms[choice.count - 1].key >> width != 0) {
        choice.count--;
    }
    if (width < 64 && choice.count == UINT64_C(1) << width) {
        if (gives_its_selector(builder, &choice)) {
            return make_resize(builder, choice.selector, net_width(builder, otherwise));
        }
        choice.otherwise = choice.arms[choice.count - 1].value;
    }
    return make_distinct_arms(builder, &choice);
}

NetId make_partial_mux(Builder *builder, NetId condition, NetId if_one, NetId if_zero)
{
    if (net_constant(builder, condition) != NULL) {
        return net_is_ones(builder, condition) ? if_one : if_zero;
    }
    if (if_one == NO_NET || if_zero == NO_NET) {
        return if_one == NO_NET ? if_zero : if_one;
    }
    return make_mux(builder, condition, if_one, if_zero);
}

NetId make_partial_case(Builder *builder, NetId selector, NetId otherwise, CaseArm *arms,
                        size_t count)
{
    size_t kept = 0;
    for (size_t arm = 0; arm < count; arm++) {
        if (arms[arm].value != NO_NET) {
            arms[kept++] = arms[arm];
        }
    }
    if (kept == 0) {
        return otherwise;
    }
    otherwise = otherwise != NO_NET ? otherwise : arms[kept - 1].value;
    return make_case(builder, selector, otherwise, arms, kept);
}
