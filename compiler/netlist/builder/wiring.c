// Folding rules for what costs no gates: slices, concatenations and extensions.
#include "compiler/netlist/builder/builder.h"

#include <sys/param.h>

// Bounds that keep a long chain of concatenations from being copied or searched at every link.
enum {
    MOST_PARTS_TO_FLATTEN = 32,
    DEEPEST_SLICE = 8,
};

static uint32_t bit_length(mpz_srcptr value)
{
    return mpz_sgn(value) == 0 ? 0 : (uint32_t)mpz_sizeinbase(value, 2);
}

uint32_t net_unsigned_width(const Builder *builder, NetId id)
{
    const Net *net = net_at(builder, id);
    if (net->constant != NULL) {
        return (uint32_t)mpz_sizeinbase(net->constant, 2);
    }
    if (net->operation == NET_CONCATENATE && net_constant(builder, net->operands[0]) != NULL) {
        return concatenation_part_low(net, 0) + bit_length(net_constant(builder, net->operands[0]));
    }
    return net->width;
}

uint32_t net_signed_width(const Builder *builder, NetId id)
{
    const Net *net = net_at(builder, id);
    if (net->operation == NET_SIGN_EXTEND) {
        return net_width(builder, net->operands[0]);
    }
    if (net->constant == NULL) {
        uint32_t width = net_unsigned_width(builder, id);
        return MIN(width + 1, net->width);
    }
    if (mpz_tstbit(net->constant, net->width - 1) == 0) {
        return bit_length(net->constant) + 1;
    }
    uint32_t width = net->width;
    while (width > 1 && mpz_tstbit(net->constant, width - 2) == 1) {
        width--;
    }
    return width;
}

static NetId slice_within(Builder *builder, NetId value, uint32_t low, uint32_t width, int depth);

static NetId slice_constant(Builder *builder, mpz_srcptr value, uint32_t low, uint32_t width)
{
    mpz_t bits;
    mpz_init(bits);
    integer_slice(bits, value, low, width);
    NetId result = make_constant(builder, width, bits);
    mpz_clear(bits);
    return result;
}

uint32_t concatenation_part_holding(const Net *concatenation, uint32_t bit)
{
    uint32_t first = 0;
    uint32_t last = concatenation->operand_count - 1;
    while (first < last) {
        uint32_t middle = (first + last) / 2;
        if (concatenation_part_low(concatenation, middle) <= bit) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

static NetId slice_concatenation(Builder *builder, const Net *net, uint32_t low, uint32_t width,
                                 int depth)
{
    uint32_t first = concatenation_part_holding(net, low + width - 1);
    uint32_t count = concatenation_part_holding(net, low) - first + 1;
    NetId *parts = ARENA_ARRAY(builder->storage, NetId, count);
    for (uint32_t index = 0; index < count; index++) {
        NetId part = net->operands[first + index];
        uint32_t part_low = concatenation_part_low(net, first + index);
        uint32_t from = MAX(low, part_low);
        uint32_t to = MIN(low + width, part_low + net_width(builder, part));
        parts[index] = slice_within(builder, part, from - part_low, to - from, depth + 1);
    }
    return make_concatenation(builder, parts, count);
}

static NetId slice_extension(Builder *builder, NetId narrow, uint32_t low, uint32_t width,
                             int depth)
{
    uint32_t narrow_width = net_width(builder, narrow);
    uint32_t from = MIN(low, narrow_width - 1);
    NetId kept = slice_within(builder, narrow, from, MIN(width, narrow_width - from), depth + 1);
    return make_resize_signed(builder, kept, width);
}

static NetId slice_within(Builder *builder, NetId value, uint32_t low, uint32_t width, int depth)
{
    Net net = *net_at(builder, value);
    if (width == net.width) {
        return value;
    }
    if (net.constant != NULL) {
        return slice_constant(builder, net.constant, low, width);
    }
    if (depth < DEEPEST_SLICE) {
        switch (net.operation) {
        case NET_SLICE:
            return slice_within(builder, net.operands[0], net.parameter + low, width, depth + 1);
        case NET_CONCATENATE:
            return slice_concatenation(builder, &net, low, width, depth);
        case NET_SIGN_EXTEND:
            return slice_extension(builder, net.operands[0], low, width, depth);
        default:
            break;
        }
    }
    return make_exactly(builder, (Net){.operation = NET_SLICE,
                                       .width = width,
                                       .parameter = low,
                                       .operand_count = 1,
                                       .operands = &value});
}

NetId make_slice(Builder *builder, NetId value, uint32_t low, uint32_t width)
{
    return slice_within(builder, value, low, width, 0);
}

NetId make_top_bit(Builder *builder, NetId value)
{
    return make_slice(builder, value, net_width(builder, value) - 1, 1);
}

static NetId join_constants(Builder *builder, const Net *high, const Net *low)
{
    mpz_t joined;
    mpz_init(joined);
    mpz_mul_2exp(joined, high->constant, low->width);
    mpz_ior(joined, joined, low->constant);
    NetId result = make_constant(builder, high->width + low->width, joined);
    mpz_clear(joined);
    return result;
}

// One net for two neighbouring parts, or NO_NET.
static NetId join_neighbours(Builder *builder, NetId high_id, NetId low_id)
{
    Net high = *net_at(builder, high_id);
    Net low = *net_at(builder, low_id);
    if (high.constant != NULL && low.constant != NULL) {
        return join_constants(builder, &high, &low);
    }
    if (high.operation == NET_SLICE && low.operation == NET_SLICE &&
        high.operands[0] == low.operands[0] && high.parameter == low.parameter + low.width) {
        return slice_within(builder, low.operands[0], low.parameter, high.width + low.width,
                            DEEPEST_SLICE);
    }
    return NO_NET;
}

static void append_part(Builder *builder, NetIdList *parts, NetId part)
{
    NetId joined =
        parts->count > 0 ? join_neighbours(builder, parts->items[parts->count - 1], part) : NO_NET;
    if (joined != NO_NET) {
        parts->items[parts->count - 1] = joined;
    } else {
        VECTOR_PUSH(builder->storage, parts, part);
    }
}

NetId make_concatenation(Builder *builder, const NetId *parts, size_t count)
{
    if (count == 1) {
        return parts[0];
    }
    NetId few[8];
    NetIdList flat = {.items = few, .capacity = COUNT_OF(few)};
    uint32_t width = 0;
    for (size_t index = 0; index < count; index++) {
        if (parts[index] == NO_NET) {
            continue;
        }
        Net part = *net_at(builder, parts[index]);
        width += part.width;
        if (part.operation != NET_CONCATENATE || part.operand_count > MOST_PARTS_TO_FLATTEN) {
            append_part(builder, &flat, parts[index]);
            continue;
        }
        for (uint32_t position = 0; position < part.operand_count; position++) {
            append_part(builder, &flat, part.operands[position]);
        }
    }
    if (flat.count <= 1) {
        return flat.count == 1 ? flat.items[0] : NO_NET;
    }
    return make_exactly(builder, (Net){.operation = NET_CONCATENATE,
                                       .width = width,
                                       .operand_count = (uint32_t)flat.count,
                                       .operands = flat.items});
}

NetId make_pair(Builder *builder, NetId high, NetId low)
{
    return make_concatenation(builder, (NetId[]){high, low}, 2);
}

NetId make_placed(Builder *builder, NetId value, uint32_t low, uint32_t width)
{
    uint32_t above = width - low - net_width(builder, value);
    if (above == 0 && low == 0) {
        return value;
    }
    NetId high_zeros = above > 0 ? make_number(builder, above, 0) : NO_NET;
    NetId low_zeros = low > 0 ? make_number(builder, low, 0) : NO_NET;
    return make_concatenation(builder, (NetId[]){high_zeros, value, low_zeros}, 3);
}

NetId make_resize(Builder *builder, NetId value, uint32_t width)
{
    return width < net_width(builder, value) ? make_slice(builder, value, 0, width)
                                             : make_placed(builder, value, 0, width);
}

NetId make_resize_signed(Builder *builder, NetId value, uint32_t width)
{
    Net net = *net_at(builder, value);
    if (width <= net.width || net_unsigned_width(builder, value) < net.width ||
        net_is_zero(builder, value)) {
        return make_resize(builder, value, width);
    }
    if (net.constant != NULL) {
        return make_pair(builder, make_ones(builder, width - net.width), value);
    }
    return make_exactly(
        builder, (Net){.operation = NET_SIGN_EXTEND,
                       .width = width,
                       .operand_count = 1,
                       .operands = net.operation == NET_SIGN_EXTEND ? net.operands : &value});
}

NetId make_set_slice(Builder *builder, NetId whole, NetId part, uint32_t low)
{
    uint32_t top = low + net_width(builder, part);
    uint32_t above = net_width(builder, whole) - top;
    NetId high = above > 0 ? make_slice(builder, whole, top, above) : NO_NET;
    NetId rest = low > 0 ? make_slice(builder, whole, 0, low) : NO_NET;
    return make_concatenation(builder, (NetId[]){high, part, rest}, 3);
}
