#include "sim/native/machine.h"

#include "sim/native/words/words.h"

#include <string.h>

static void *cells_of(const Machine *machine, size_t memory)
{
    return (char *)machine->memories + machine->layout->memories[memory].offset;
}

uint64_t machine_read(const Machine *machine, size_t memory, size_t index)
{
    const void *cells = cells_of(machine, memory);
    switch (machine->layout->memories[memory].word_bytes) {
    case sizeof(uint8_t):
        return ((const uint8_t *)cells)[index];
    case sizeof(uint16_t):
        return ((const uint16_t *)cells)[index];
    case sizeof(uint32_t):
        return ((const uint32_t *)cells)[index];
    default:
        return ((const uint64_t *)cells)[index];
    }
}

void machine_write(const Machine *machine, size_t memory, size_t index, uint64_t value)
{
    void *cells = cells_of(machine, memory);
    switch (machine->layout->memories[memory].word_bytes) {
    case sizeof(uint8_t):
        ((uint8_t *)cells)[index] = (uint8_t)value;
        break;
    case sizeof(uint16_t):
        ((uint16_t *)cells)[index] = (uint16_t)value;
        break;
    case sizeof(uint32_t):
        ((uint32_t *)cells)[index] = (uint32_t)value;
        break;
    default:
        ((uint64_t *)cells)[index] = value;
        break;
    }
}

static void fill_memory(Arena *arena, const Machine *machine, size_t index)
{
    const NetMemory *memory = &machine->layout->netlist->memories.items[index];
    size_t cell_words = words_for(memory->width);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, cell_words);
    for (size_t cell = 0; cell < memory->size; cell++) {
        integer_to_words(words, memory->width, memory->contents[cell]);
        for (size_t i = 0; i < cell_words; i++) {
            machine_write(machine, index, cell * cell_words + i, words[i]);
        }
    }
}

Machine machine_create(Arena *arena, const Layout *layout)
{
    Machine machine = {layout, ARENA_ARRAY(arena, uint64_t, layout->state.count),
                       ARENA_ARRAY(arena, uint64_t, layout->state.count),
                       arena_allocate(arena, layout->memory_bytes + sizeof(uint64_t))};
    for (size_t i = 0; i < layout->state.count; i++) {
        const StateWord *word = &layout->state.items[i];
        machine.state[i] = state_word_bits(word, word->owner->power_on);
    }
    for (size_t i = 0; i < layout->netlist->memories.count; i++) {
        fill_memory(arena, &machine, i);
    }
    return machine;
}

void machine_copy(const Machine *to, const Machine *from)
{
    memcpy(to->state, from->state, from->layout->state.count * sizeof *to->state);
    memcpy(to->memories, from->memories, from->layout->memory_bytes);
}

size_t machine_bytes(const Machine *machine)
{
    return machine->layout->state.count * sizeof *machine->state + machine->layout->memory_bytes;
}

static void copy_bits(uint64_t *to, size_t to_low, const uint64_t *from, size_t from_low,
                      uint32_t width)
{
    for (size_t i = 0; i < width; i++) {
        uint64_t bit = from[(from_low + i) / WORD_BITS] >> (from_low + i) % WORD_BITS & 1;
        uint64_t *word = &to[(to_low + i) / WORD_BITS];
        size_t position = (to_low + i) % WORD_BITS;
        *word = (*word & ~(UINT64_C(1) << position)) | bit << position;
    }
}

static void exchange(const Machine *machine, uint64_t *const *slots, bool saves)
{
    const Layout *layout = machine->layout;
    for (size_t i = 0; i < layout->state.count; i++) {
        const StateWord *word = &layout->state.items[i];
        const Slot *slot = word->owner->slot;
        size_t low = (size_t)word->owner->slot_low + word->low;
        if (slot && saves) {
            copy_bits(slots[slot->index], low, &machine->state[i], 0, word->width);
        } else if (slot) {
            copy_bits(&machine->state[i], 0, slots[slot->index], low, word->width);
        }
    }
    for (size_t index = 0; index < layout->netlist->memories.count; index++) {
        const NetMemory *memory = &layout->netlist->memories.items[index];
        size_t count = memory->slot ? memory->size * words_for(memory->width) : 0;
        for (size_t i = 0; i < count; i++) {
            if (saves) {
                slots[memory->slot->index][i] = machine_read(machine, index, i);
            } else {
                machine_write(machine, index, i, slots[memory->slot->index][i]);
            }
        }
    }
}

void machine_save(const Machine *machine, StateImage *image)
{
    exchange(machine, image->slots, true);
}

void machine_restore(const Machine *machine, const StateImage *image)
{
    exchange(machine, image->slots, false);
}

static const uint64_t *timer_report(const Layout *layout, const uint64_t *report, size_t word)
{
    return report + layout->first_timer_report + TIMER_WORDS * (word - layout->first_timer_state);
}

uint64_t machine_idle_ticks(const Machine *machine, const uint64_t *report)
{
    const Layout *layout = machine->layout;
    const uint64_t *before = machine->other_state;
    if (memcmp(machine->state, before, layout->first_timer_state * sizeof *before) != 0) {
        return 0;
    }
    uint64_t idle = UINT64_MAX;
    for (size_t i = layout->first_timer_state; i < layout->state.count; i++) {
        const uint64_t *timer = timer_report(layout, report, i);
        if (timer[TIMER_COUNTING] ? before[i] == timer[TIMER_DEADLINE]
                                  : before[i] != machine->state[i]) {
            return 0;
        }
        uint64_t left =
            (timer[TIMER_DEADLINE] - machine->state[i]) & low_mask(layout->state.items[i].width);
        if (timer[TIMER_COUNTING] && left < idle) {
            idle = left;
        }
    }
    return idle;
}

void machine_skip(const Machine *machine, const uint64_t *report, uint64_t ticks)
{
    const Layout *layout = machine->layout;
    for (size_t i = layout->first_timer_state; i < layout->state.count; i++) {
        if (timer_report(layout, report, i)[TIMER_COUNTING]) {
            machine->state[i] =
                (machine->state[i] + ticks) & low_mask(layout->state.items[i].width);
        }
    }
}
