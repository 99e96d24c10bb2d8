// Takes out of an adder the top bits that are one and the same wire in both operands.
//
// They arise where a signed value is added to a shifted copy of itself. A carry cell with one wire
// on both inputs is wasted, and nextpnr 0.4 tries to route it for ever.
#include "compiler/netlist/gates/gates.h"

NetId make_routable_sum(Builder *builder, NetId left, NetId right)
{
    uint32_t width = net_width(builder, left);
    NetId top = make_slice(builder, left, width - 1, 1);
    uint32_t low = width;
    while (low > 0 && make_slice(builder, left, low - 1, 1) == top &&
           make_slice(builder, right, low - 1, 1) == top) {
        low--;
    }
    // The highest bit has no carry cell.
    if (low == 0 || low + 1 >= width || net_constant(builder, top) != NULL) {
        return make_add(builder, left, right);
    }
    // Bit `low` of the sum is the carry into it, and each bit above is the shared wire.
    NetId left_low = make_resize(builder, make_slice(builder, left, 0, low), low + 1);
    NetId right_low = make_resize(builder, make_slice(builder, right, 0, low), low + 1);
    NetId sum = make_pair(builder, top, make_add(builder, left_low, right_low));
    return make_resize_signed(builder, sum, width);
}
