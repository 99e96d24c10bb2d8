#include "sim/native/tiers.h"

#include "sim/host/cache.h"

#include <stdlib.h>

enum {
    // A run is long once it has done this much: some tens of milliseconds in the quick build.
    LONG_RUN_TICKS = 10000,
    LONG_RUN_STATEMENTS = 10000000,

    // Above this a tick is not put in one function, and is optimized more lightly.
    MOST_BURST_STATEMENTS = 12000,
};

static bool is_long(const Tiers *tiers, uint64_t ticks)
{
    return ticks >= LONG_RUN_TICKS && ticks >= LONG_RUN_STATEMENTS / tiers->step.statement_count;
}

static bool is_large(const Tiers *tiers)
{
    return tiers->step.statement_count > MOST_BURST_STATEMENTS;
}

static CompilerCommand optimizing_compiler(const Tiers *tiers)
{
    CompilerCommand compiler = system_compiler(tiers->arena, is_large(tiers) ? "-O1" : "-O2");
    bool is_tcc = compiler.count > 0 && text_equal(path_name(compiler.items[0]), "tcc");
    return is_tcc ? (CompilerCommand){0} : compiler;
}

static void start_tuner(Tiers *tiers, const Stretch *coming)
{
    bool has_bursts = !is_large(tiers) && !tiers->only_steps;
    TunerJob job = {tiers->design,       has_bursts ? tiers->program : NULL,
                    tiers->machine,      coming,
                    tiers->library.step, tiers->step.work_words};
    tiers->tuner = tuner_start(&job);
}

// Waits for the tuner.
static bool start_compiler(Tiers *tiers, const CompilerCommand *compiler, Diagnostics *diagnostics)
{
    const char *source =
        arena_format(tiers->arena, "%s%s", tiers->step.text, tuner_result(tiers->tuner));
    tuner_close(tiers->tuner);
    tiers->tuner = NULL;
    return build_start(&tiers->build, compiler, source, diagnostics);
}

static bool adopt(Tiers *tiers, Library library)
{
    if (!library.handle) {
        return false;
    }
    library_close(&tiers->library);
    tiers->library = library;
    return true;
}

static const char *cached_path(const Tiers *tiers, const CompilerCommand *compiler)
{
    const char *kind = tiers->only_steps ? "native-steps" : "native";
    return library_cache_path(tiers->arena, kind, compiler, tiers->step.text);
}

static bool load_cached(Tiers *tiers, const CompilerCommand *compiler)
{
    const char *path = cached_path(tiers, compiler);
    return cache_has(path) && adopt(tiers, library_load(path));
}

static bool build_plainly(Tiers *tiers, const CompilerCommand *compiler, Diagnostics *diagnostics)
{
    return build_start(&tiers->build, compiler, tiers->step.text, diagnostics) &&
           adopt(tiers, build_finish(&tiers->build, NULL, diagnostics));
}

static bool report_no_compiler(const Tiers *tiers)
{
    const char *name = getenv("CC");
    Diagnostic *error = report_failure(tiers->diagnostics, STATUS_TOOL,
                                       "the native engine needs a C compiler, and %s is missing",
                                       name && *name ? name : "cc");
    diagnostic_hint(error, "install the packages gcc and tcc, or pass --engine reference");
    return false;
}

static bool open_quick(Tiers *tiers)
{
    CompilerCommand instant = instant_compiler(tiers->arena);
    CompilerCommand plain = system_compiler(tiers->arena, "-O0");
    if (plain.count == 0) {
        return instant.count > 0 ? build_plainly(tiers, &instant, tiers->diagnostics)
                                 : report_no_compiler(tiers);
    }
    // Some systems refuse to load what tcc builds.
    Diagnostics ignored = {.arena = tiers->arena};
    return (instant.count > 0 && build_plainly(tiers, &instant, &ignored)) ||
           build_plainly(tiers, &plain, tiers->diagnostics);
}

static bool open_optimized(Tiers *tiers)
{
    CompilerCommand compiler = optimizing_compiler(tiers);
    if (compiler.count == 0) {
        return report_no_compiler(tiers);
    }
    const uint64_t *zeros = ARENA_ARRAY(tiers->arena, uint64_t, tiers->design->inputs.word_count);
    start_tuner(tiers, &(Stretch){.tick_count = 1, .inputs = zeros});
    return start_compiler(tiers, &compiler, tiers->diagnostics) &&
           adopt(tiers, build_finish(&tiers->build, NULL, tiers->diagnostics));
}

bool tiers_open(Tiers *tiers, uint64_t expected_ticks)
{
    tiers->step = step_source(tiers->arena, tiers->program, tiers->machine->layout, STEP_EXPORTED);
    tiers->build.arena = tiers->arena;
    const char *forced = getenv("BOONHW_NATIVE");
    tiers->is_final = forced && *forced;
    if (!tiers->is_final) {
        CompilerCommand compiler = optimizing_compiler(tiers);
        tiers->is_final = compiler.count == 0 ||
                          (is_long(tiers, expected_ticks) && load_cached(tiers, &compiler));
        return tiers->library.handle || open_quick(tiers);
    }
    if (text_equal(forced, "quick")) {
        return open_quick(tiers);
    }
    if (text_equal(forced, "optimized")) {
        return open_optimized(tiers);
    }
    report_failure(tiers->diagnostics, STATUS_USAGE,
                   "BOONHW_NATIVE is `%s`, but must be `quick` or `optimized`", forced);
    return false;
}

void tiers_note_ticks(Tiers *tiers, uint64_t ticks, const Stretch *coming)
{
    tiers->ticks_run += ticks;
    if (!is_long(tiers, tiers->ticks_run) || (tiers->tuner && !tuner_is_ready(tiers->tuner)) ||
        (tiers->build.folder && !build_is_ready(&tiers->build))) {
        return;
    }
    CompilerCommand compiler = optimizing_compiler(tiers);
    Diagnostics failure = {.arena = tiers->arena};
    if (tiers->build.folder) {
        const char *path = cached_path(tiers, &compiler);
        adopt(tiers, build_finish(&tiers->build, path, &failure));
    } else if (compiler.count > 0 && tiers->tuner) {
        start_compiler(tiers, &compiler, &failure);
    } else if (compiler.count > 0) {
        tiers->only_steps = coming->records;
        if (!load_cached(tiers, &compiler)) {
            start_tuner(tiers, coming);
        }
    }
    tiers->is_final = !tiers->tuner && !tiers->build.folder;
    if (failure.error_count > 0) {
        report_warning(tiers->diagnostics, "slow-simulation", (Span){0},
                       "the simulation ran unoptimized: %s", failure.list.items[0]->message);
    }
}

void tiers_close(Tiers *tiers)
{
    tuner_close(tiers->tuner);
    build_abandon(&tiers->build);
    library_close(&tiers->library);
}
