#include "sim/rtl/model.h"

#include "compiler/verilog/verilog.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    WORD_BITS = 64
};

size_t model_input_words(const Design *design)
{
    return design->inputs.word_count > 0 ? design->inputs.word_count : 1;
}

static const char *name_at(const TextList *names, size_t index)
{
    return index < names->count ? names->items[index] : NULL;
}

static const char *frame_part(Arena *arena, const Signal *signal)
{
    return arena_format(arena, "[%zu +: %u]", signal->offset * WORD_BITS, signal->type->width);
}

static const char *bit_count(Arena *arena, size_t words)
{
    return arena_format(arena, "%zu", words * WORD_BITS);
}

// A port's name is written escaped, which also suits one that is no plain identifier.
static void connect(TextBuffer *connections, const char *port, const char *signal)
{
    if (port != NULL) {
        text_format(connections, "%s\n        .\\%s (%s)", connections->length > 0 ? "," : "", port,
                    signal);
    }
}

static const char *wrapper_text(Arena *arena, const Design *design, const RtlSetup *setup)
{
    TextBuffer wires = {.arena = arena};
    TextBuffer connections = {.arena = arena};
    TextBuffer samples = {.arena = arena};
    connect(&connections, setup->clock, "clock");
    for (size_t i = 0; i < design->inputs.signals.count; i++) {
        const char *part = frame_part(arena, &design->inputs.signals.items[i]);
        connect(&connections, name_at(&setup->inputs, i), arena_format(arena, "stimulus%s", part));
    }
    size_t output_count = design->graph->outputs.count;
    for (size_t i = 0; i < design->observed.signals.count; i++) {
        const Signal *signal = &design->observed.signals.items[i];
        const char *part = frame_part(arena, signal);
        if (i < output_count && name_at(&setup->outputs, i) != NULL) {
            const char *wire = arena_format(arena, "output_%zu", i);
            text_format(&wires, "    wire [%u:0] %s;\n", signal->type->width - 1, wire);
            connect(&connections, setup->outputs.items[i], wire);
            text_format(&samples, "        observed%s = %s;\n", part, wire);
        } else if (i >= output_count && name_at(&setup->probes, i - output_count) != NULL) {
            text_format(&samples, "        observed%s = subject.%s;\n", part,
                        setup->probes.items[i - output_count]);
        }
    }
    TemplateField fields[] = {
        {"INPUT_BITS", bit_count(arena, model_input_words(design))},
        {"OBSERVED_BITS", bit_count(arena, design->observed.word_count)},
        {"TOP", setup->top},
        {"WIRES", text_of(&wires)},
        {"CONNECTIONS", text_of(&connections)},
        {"SAMPLES", text_of(&samples)},
        {"STOP", setup->stop != NULL ? arena_format(arena, "subject.%s", setup->stop) : "1'b0"},
    };
    TextBuffer text = {.arena = arena};
    template_fill(&text, "simulation/wrapper.v", fields, COUNT_OF(fields));
    return text_of(&text);
}

static bool add_file(Model *model, const char *name, const char *text)
{
    VECTOR_PUSH(model->workshop->arena, &model->files, name);
    VECTOR_PUSH(model->workshop->arena, &model->texts, text);
    return workshop_write(model->workshop, name, text);
}

// Yosys keeps its data in PREFIX/share/yosys.
static bool add_ice40_cells(Model *model)
{
    const Workshop *workshop = model->workshop;
    const char *yosys = tool_require(workshop->arena, "yosys", workshop->diagnostics);
    if (yosys == NULL) {
        return false;
    }
    char *real = realpath(yosys, NULL);
    const char *path = arena_format(workshop->arena, "%s/../share/yosys/ice40/cells_sim.v",
                                    path_folder(workshop->arena, real != NULL ? real : yosys));
    free(real);
    const SourceFile *cells = source_read(workshop->arena, path, INT32_MAX);
    if (cells == NULL) {
        report_failure(workshop->diagnostics, STATUS_TOOL,
                       "cannot read %s, which belongs to the package yosys", path);
        return false;
    }
    return add_file(
        model, "ice40_cells.v",
        arena_format(workshop->arena, "`define NO_ICE40_DEFAULT_ASSIGNMENTS\n%s", cells->text));
}

static bool add_files(Model *model)
{
    const RtlSetup *setup = model->setup;
    if (!add_file(model, "boon_macros.v", "`define " VERILOG_NO_FINISH_MACRO "\n") ||
        (setup->uses_ice40_cells && !add_ice40_cells(model)) ||
        (setup->folder != NULL &&
         !workshop_link(model->workshop, WORKSHOP_ORIGIN, setup->folder))) {
        return false;
    }
    for (size_t i = 0; i < setup->sources.count; i++) {
        if (!add_file(model, setup->sources.items[i].name, setup->sources.items[i].text)) {
            return false;
        }
    }
    return add_file(model, "boon_wrapper.v",
                    wrapper_text(model->workshop->arena, model->design, setup));
}

static const char *const *command_of(Arena *arena, const char *const *words, const TextList *files)
{
    TextList command = {0};
    for (; *words != NULL; words++) {
        VECTOR_PUSH(arena, &command, *words);
    }
    for (size_t i = 0; i < files->count; i++) {
        VECTOR_PUSH(arena, &command, files->items[i]);
    }
    VECTOR_PUSH(arena, &command, NULL);
    return command.items;
}

const char *const *model_command(const Model *model, const char *const *first_words)
{
    return command_of(model->workshop->arena, first_words, &model->files);
}

static bool icarus_build(const Model *model)
{
    Arena *arena = model->workshop->arena;
    TemplateField fields[] = {
        {"INPUT_BITS", bit_count(arena, model_input_words(model->design))},
        {"OBSERVED_BITS", bit_count(arena, model->design->observed.word_count)},
        {"WARM_UP", arena_format(arena, "%" PRIu64, model->setup->warm_up_clocks)},
    };
    const char *const *words = WORDS("iverilog", "-g2005", "-I", WORKSHOP_ORIGIN, "-s",
                                     "boon_bench", "-o", "model", "boon_bench.v");
    return workshop_fill(model->workshop, "boon_bench.v", "simulation/bench.v", fields,
                         COUNT_OF(fields)) &&
           workshop_run(model->workshop, model_command(model, words));
}

const char *const *model_build(const Workshop *workshop, const Design *design,
                               const RtlSetup *setup)
{
    Model model = {.workshop = workshop, .design = design, .setup = setup};
    bool is_icarus = setup->simulator == RTL_ICARUS;
    if (!add_files(&model) || !(is_icarus ? icarus_build(&model) : verilator_build(&model))) {
        return NULL;
    }
    const char *program = workshop_path(workshop, "model");
    return command_of(workshop->arena, is_icarus ? WORDS("vvp", "-n", program) : WORDS(program),
                      &(TextList){0});
}
