#include "sim/engine.h"

#include "sim/native/build.h"

static const EngineKind *const ENGINES[] = {
    &REFERENCE_ENGINE, &NATIVE_ENGINE, &VERILATOR_ENGINE, &ICARUS_ENGINE, &GATES_ENGINE,
};

static bool has_c_compiler(Arena *arena)
{
    return system_compiler(arena, "").count > 0 || instant_compiler(arena).count > 0;
}

const EngineKind *engine_named(const char *name, Diagnostics *diagnostics)
{
    if (name == NULL) {
        return has_c_compiler(diagnostics->arena) ? &NATIVE_ENGINE : &REFERENCE_ENGINE;
    }
    TextBuffer names = {.arena = diagnostics->arena};
    for (size_t index = 0; index < COUNT_OF(ENGINES); index++) {
        if (text_equal(ENGINES[index]->name, name)) {
            return ENGINES[index];
        }
        text_format(&names, "%s%s", index == 0 ? "" : ", ", ENGINES[index]->name);
    }
    Diagnostic *error = report_failure(diagnostics, STATUS_USAGE, "there is no engine `%s`", name);
    diagnostic_hint(error, "the engines are %s", text_of(&names));
    return NULL;
}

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
