#include "cli/shared/running.h"
#include "sim/host/files.h"
#include "sim/host/tool.h"
#include "sim/wave/gtkw.h"

#include <stdlib.h>

static const Option VIEW_OPTIONS[] = {
    {"--no-open", NULL, "only write the --wave file and a .gtkw beside it"},
    {0},
};

static bool can_open(const Invocation *invocation)
{
    if (!tool_require(invocation->arena, "gtkwave", invocation->diagnostics)) {
        return false;
    }
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY")) {
        diagnostic_hint(report_failure(invocation->diagnostics, STATUS_TOOL,
                                       "GTKWave has no display to open on"),
                        "`run --show` draws the waves in the terminal, and `view --no-open --wave "
                        "FILE` writes them for later");
        return false;
    }
    return true;
}

// NULL if it reported an error.
static const char *write_layout(Invocation *invocation, const RunReport *report,
                                const char *wave_path)
{
    Arena *arena = invocation->arena;
    uint64_t first = 0;
    uint64_t last = UINT64_MAX;
    option_moment(invocation, "--wave-from", report->graph->clock_hz, &first);
    option_moment(invocation, "--wave-to", report->graph->clock_hz, &last);
    uint64_t end = last < report->outcome.end_tick ? last + 1 : report->outcome.end_tick;
    const char *path = arena_format(arena, "%s/%s.gtkw", path_folder(arena, wave_path),
                                    path_stem(arena, wave_path));
    const char *text =
        gtkw_text(arena, report->graph, report->wave_plan, path_name(wave_path), first, end);
    return output_write_text(arena, path, text, invocation->diagnostics) ? path : NULL;
}

static Status run_and_open(Invocation *invocation, const char *wave_path, const char *scratch)
{
    Arena *arena = invocation->arena;
    RunReport report;
    Status status = run_as_invoked(invocation, wave_path, &report);
    const char *layout =
        report.outcome.reason == STOP_BROKEN ? NULL : write_layout(invocation, &report, wave_path);
    if (layout && !option_given(invocation, "--no-open")) {
        fflush(stdout);
        const char *arguments[] = {"gtkwave", "--dump", wave_path, "--save", layout, NULL};
        ToolCommand command = {.arguments = arguments,
                               .log_path = arena_format(arena, "%s/gtkwave.log", scratch)};
        tool_run(arena, &command, invocation->diagnostics);
    }
    return status;
}

static Status run_view(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const char *wave_path = option_text(invocation, "--wave");
    bool opens = !option_given(invocation, "--no-open");
    if (!opens && !wave_path) {
        invocation_refuse(invocation, "--no-open needs --wave");
        return STATUS_USAGE;
    }
    if (wave_path && text_ends_with(wave_path, ".gtkw")) {
        invocation_refuse(invocation, "--wave takes a .vcd or .fst file");
        return STATUS_USAGE;
    }
    const char *scratch =
        !opens || can_open(invocation) ? scratch_create(arena, invocation->diagnostics) : NULL;
    if (!scratch) {
        return STATUS_FAILED;
    }
    Status status = run_and_open(
        invocation, wave_path ? wave_path : arena_format(arena, "%s/waves.fst", scratch), scratch);
    scratch_remove(scratch);
    return status;
}

const Command view_command = {
    .name = "view",
    .summary = "simulate a design and open its waves in GTKWave",
    .description =
        "Runs the design as `run` does, and opens GTKWave with the signals grouped and the\n"
        "whole run in sight. With --wave, the waveform and a .gtkw file beside it are kept.\n"
        "\n"
        "    boonhw view fibonacci.bn --ticks 20\n"
        "    boonhw view uart_echo.bn --input in.csv --wave echo.fst --wave-from 1ms\n",
    .operands = OPERANDS_ONE_FILE,
    .compiles = true,
    .options = {LENGTH_OPTIONS, STIMULUS_OPTIONS, WAVE_OPTIONS, VIEW_OPTIONS},
    .run = run_view,
};
