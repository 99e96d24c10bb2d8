// Takes the reset off a register that reads a memory at an address that may be out of range.
//
// A block RAM's output register has room for one constant, and the zero of a read out of range
// takes it. Synthesis would build the whole memory from flip-flops for the sake of a second. So
// the register keeps only what was read, and a flag beside it stands for its power-on value.
#include "compiler/netlist/passes/rewrite.h"

static bool needs_flag(const Builder *builder, const Register *reg)
{
    NetId source = net_unsliced(builder, reg->next);
    if (!net_is(builder, source, NET_MEMORY_READ) || net_is_zero(builder, reg->reset)) {
        return false;
    }
    uint32_t size = builder->netlist.memories.items[net_at(builder, source)->parameter].size;
    return net_width(builder, net_operand(builder, source, 0)) >= bits_for(size);
}

static NetId show_power_on_while_flagged(Rewrite *rewrite, const Register *old, NetId read)
{
    Builder *to = &rewrite->to;
    uint32_t flag = make_register(to, (Register){
                                          .name = arena_format(to->lasting, "%s#unread", old->name),
                                          .span = old->span,
                                          .reason = "whether it has yet to read the memory",
                                          .width = 1,
                                          .power_on = integer_of(to->lasting, 1),
                                      });
    NetId power_on = make_constant(to, old->width, old->power_on);
    return make_mux(to, to->netlist.registers.items[flag].output, power_on, read);
}

bool isolate_block_reads(Draft *draft)
{
    const Builder *from = &draft->builder;
    size_t count = from->netlist.registers.count;
    size_t first = 0;
    while (first < count && !needs_flag(from, &from->netlist.registers.items[first])) {
        first++;
    }
    if (first == count) {
        return false;
    }
    Rewrite rewrite;
    rewrite_begin(&rewrite, draft);
    VECTOR(uint32_t) flagged = {0};
    for (NetId id = 0; id < from->netlist.nets.count; id++) {
        const Net *net = net_at(from, id);
        NetId copy = rewrite_as_is(&rewrite, id);
        if (net->operation == NET_REGISTER &&
            needs_flag(from, &from->netlist.registers.items[net->parameter])) {
            VECTOR_PUSH(rewrite.arena, &flagged, net->parameter);
            copy = show_power_on_while_flagged(
                &rewrite, &from->netlist.registers.items[net->parameter], copy);
        }
        rewrite_replace(&rewrite, id, copy);
    }
    rewrite_connect(&rewrite);
    for (size_t index = 0; index < flagged.count; index++) {
        Register *reg = &rewrite.to.netlist.registers.items[flagged.items[index]];
        Register *flag = &rewrite.to.netlist.registers.items[count + index];
        flag->reset = reg->reset;
        flag->enable = reg->enable;
        flag->next = make_bit(&rewrite.to, false);
        reg->reset = flag->next;
        reg->slot = NULL;
    }
    rewrite_finish(&rewrite);
    return true;
}
