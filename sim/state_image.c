#include "sim/engine.h"

StateImage *state_image_create(Arena *arena, const StateTable *state)
{
    StateImage *image = ARENA_NEW(arena, StateImage);
    image->slots = ARENA_ARRAY(arena, uint64_t *, state->slots.count);
    for (size_t index = 0; index < state->slots.count; index++) {
        const Slot *slot = &state->slots.items[index];
        size_t cell_count = slot->cell_count == 0 ? 1 : slot->cell_count;
        size_t word_count = cell_count * words_for(slot->type->width);
        image->slots[index] = ARENA_ARRAY(arena, uint64_t, word_count);
    }
    return image;
}
