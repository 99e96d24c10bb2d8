// Signals change too irregularly for a processor to predict, so nothing here branches on whether
// one did: a first loop lists those that changed, and a second writes that list. Signals are sorted
// by width and by where they are read, so that each loop is as short as it can be.
#include "sim/wave/vcd_numbers.h"

// As a narrow signal's value, these two are out of its range.
#define NO_VALUE UINT64_MAX
#define NOT_YET_WRITTEN (UINT64_MAX - 1)

typedef enum {
    SHAPE_BIT,
    SHAPE_TWO_BYTES,
    SHAPE_FOUR_BYTES,
    SHAPE_EIGHT_BYTES,
    SHAPE_COUNT,
} Shape;

// A signal of fewer than 64 bits.
typedef struct {
    uint64_t value;
    LineEnd end;
    uint32_t offset;
    uint32_t gate_offset;
} Narrow;

typedef VECTOR(Narrow) NarrowList;

// The signals of one shape in one frame.
typedef struct {
    NarrowList ungated;
    NarrowList gated;
} Group;

typedef struct {
    TrackMemory memory;
    LineEnd end;
} Wide;

struct VcdNumbers {
    char digits[256][8]; // of each byte
    Arena *arena;
    Group inputs[SHAPE_COUNT];
    Group observed[SHAPE_COUNT];
    VECTOR(Wide) wide;
    const Narrow **changes;
};

static inline const Narrow **note_value(const Narrow **changes, Narrow *signal, uint64_t value)
{
    bool differs = value != signal->value;
    signal->value = value;
    *changes = signal;
    return changes + differs;
}

static inline const Narrow **list_changes(const Narrow **changes, const Group *group,
                                          const uint64_t *frame, const uint64_t *gates)
{
    Narrow *signal = group->ungated.items;
    for (size_t left = group->ungated.count; left > 0; left--, signal++) {
        changes = note_value(changes, signal, frame[signal->offset]);
    }
    signal = group->gated.items;
    for (size_t left = group->gated.count; left > 0; left--, signal++) {
        uint64_t lack = gates[signal->gate_offset] - 1; // NO_VALUE or 0
        changes = note_value(changes, signal, frame[signal->offset] | lack);
    }
    return changes;
}

static inline char *put_unknown(char *cursor)
{
    cursor[0] = 'b';
    cursor[1] = 'x';
    return cursor + 2;
}

static inline void put_top_bytes(const VcdNumbers *numbers, char *cursor, uint64_t value,
                                 size_t byte_count)
{
#pragma GCC unroll 8
    for (size_t index = 0; index < byte_count; index++) {
        memcpy(cursor + 8 * index, numbers->digits[(value >> (56 - 8 * index)) & 0xFF], 8);
    }
}

// Leaves out leading zeros, which a reader fills in by itself.
static inline char *put_word(const VcdNumbers *numbers, char *cursor, uint64_t value,
                             size_t byte_count)
{
    unsigned zeros = (unsigned)__builtin_clzll(value | 1);
    *cursor = 'b';
    put_top_bytes(numbers, cursor + 1, value << zeros, byte_count);
    return cursor + (65 - zeros);
}

// Inlined so that each shape gets loops of its own.
__attribute__((always_inline)) static inline char *put_shape(VcdNumbers *numbers, Shape shape,
                                                             const Sample *sample, char *cursor)
{
    const uint64_t *observed = sample->observed;
    const Narrow **end = numbers->changes;
    end = list_changes(end, &numbers->inputs[shape], sample->inputs, observed);
    end = list_changes(end, &numbers->observed[shape], observed, observed);
    for (const Narrow **change = numbers->changes; change != end; change++) {
        const Narrow *signal = *change;
        if (shape == SHAPE_BIT) {
            *cursor++ = "01xx"[signal->value & 3];
        } else if (signal->value == NO_VALUE) {
            cursor = put_unknown(cursor);
        } else {
            cursor = put_word(numbers, cursor, signal->value, (size_t)1 << shape);
        }
        cursor = put_line_end(cursor, &signal->end);
    }
    return cursor;
}

static char *put_wide(const VcdNumbers *numbers, const TrackMemory *memory, char *cursor)
{
    if (!memory->has_value) {
        return put_unknown(cursor);
    }
    size_t index = memory->track->word_count - 1;
    while (index > 0 && memory->words[index] == 0) {
        index--;
    }
    cursor = put_word(numbers, cursor, memory->words[index], sizeof(uint64_t));
    for (; index > 0; index--, cursor += 64) {
        put_top_bytes(numbers, cursor, memory->words[index - 1], sizeof(uint64_t));
    }
    return cursor;
}

char *vcd_numbers_put(VcdNumbers *numbers, const Sample *sample, char *cursor)
{
    cursor = put_shape(numbers, SHAPE_BIT, sample, cursor);
    cursor = put_shape(numbers, SHAPE_TWO_BYTES, sample, cursor);
    cursor = put_shape(numbers, SHAPE_FOUR_BYTES, sample, cursor);
    cursor = put_shape(numbers, SHAPE_EIGHT_BYTES, sample, cursor);
    for (size_t index = 0; index < numbers->wide.count; index++) {
        Wide *signal = &numbers->wide.items[index];
        if (track_memory_update(&signal->memory, sample)) {
            cursor = put_line_end(put_wide(numbers, &signal->memory, cursor), &signal->end);
        }
    }
    return cursor;
}

static Shape shape_of(uint32_t width)
{
    if (width == 1) {
        return SHAPE_BIT;
    }
    if (width <= 16) {
        return SHAPE_TWO_BYTES;
    }
    return width <= 32 ? SHAPE_FOUR_BYTES : SHAPE_EIGHT_BYTES;
}

void vcd_numbers_add(VcdNumbers *numbers, const Track *track, LineEnd end)
{
    uint32_t width = track->signal->type->width;
    if (width >= 64) {
        Wide wide = {track_memory_create(numbers->arena, track), end};
        VECTOR_PUSH(numbers->arena, &numbers->wide, wide);
        return;
    }
    Group *group = (track->reads_inputs ? numbers->inputs : numbers->observed) + shape_of(width);
    NarrowList *list = track->is_gated ? &group->gated : &group->ungated;
    Narrow narrow = {NOT_YET_WRITTEN, end, (uint32_t)track->offset, (uint32_t)track->gate_offset};
    VECTOR_PUSH(numbers->arena, list, narrow);
}

VcdNumbers *vcd_numbers_create(Arena *arena, size_t capacity)
{
    VcdNumbers *numbers = ARENA_NEW(arena, VcdNumbers);
    numbers->arena = arena;
    numbers->changes = ARENA_ARRAY(arena, const Narrow *, capacity);
    for (unsigned value = 0; value < COUNT_OF(numbers->digits); value++) {
        for (unsigned place = 0; place < 8; place++) {
            numbers->digits[value][7 - place] = (char)('0' + (value >> place & 1));
        }
    }
    return numbers;
}
