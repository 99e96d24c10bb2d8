#include "sim/engine.h"

#include "sim/host/tool.h"

#include <stdlib.h>

static const EngineKind *const ENGINES[] = {
    &REFERENCE_ENGINE, &NATIVE_ENGINE, &VERILATOR_ENGINE, &ICARUS_ENGINE, &GATES_ENGINE,
};

static bool has_c_compiler(Arena *arena)
{
    const char *chosen = getenv("CC");
    return tool_find(arena, chosen != NULL && chosen[0] != '\0' ? chosen : "cc") != NULL ||
           tool_find(arena, "tcc") != NULL;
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
