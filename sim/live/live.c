#include "sim/live/live.h"

#include "sim/host/files.h"
#include "sim/live/console.h"
#include "sim/live/loop.h"

static StopReason run_threads(const LiveOptions *options, ConsoleSetup *setup,
                              Diagnostics *diagnostics)
{
    Exchange exchange;
    pthread_t console;
    StopReason reason = STOP_BROKEN;
    setup->exchange = &exchange;
    if (exchange_open(&exchange, options->design) &&
        pthread_create(&console, NULL, console_run, setup) == 0) {
        reason = loop_run(options, &exchange, diagnostics);
        atomic_store(&exchange.has_ended, true);
        bell_ring(exchange.console_bell);
        pthread_join(console, NULL);
    } else {
        report_failure(diagnostics, STATUS_FAILED, "the system has no thread or descriptor left");
    }
    setup->exchange = NULL;
    exchange_close(&exchange);
    return reason;
}

static StopReason run_with_serial_port(const LiveOptions *options, FILE *recording,
                                       Diagnostics *diagnostics)
{
    ConsoleSetup setup = {.options = options, .recording = recording};
    if (!options->uses_pseudo_terminal) {
        return run_threads(options, &setup, diagnostics);
    }
    PseudoTerminal port;
    if (!pseudo_terminal_open(options->design->arena, &port, diagnostics)) {
        return STOP_BROKEN;
    }
    printf("serial port: %s\n", port.path);
    fflush(stdout);
    setup.serial_port = &port;
    StopReason reason = run_threads(options, &setup, diagnostics);

    // A user who quits does not want to wait; a script whose design has ended wants its last words.
    bool has_ended_itself = reason != STOP_DONE || options->engine->tick >= options->end_tick;
    pseudo_terminal_close(&port, has_ended_itself ? options->serial_timeout : 0);
    return reason;
}

StopReason live_run(const LiveOptions *options, Diagnostics *diagnostics)
{
    if (!options->record_path) {
        return run_with_serial_port(options, NULL, diagnostics);
    }
    OutputFile *recording = output_open(options->design->arena, options->record_path, diagnostics);
    StopReason reason =
        recording ? run_with_serial_port(options, recording->stream, diagnostics) : STOP_BROKEN;
    if (reason == STOP_BROKEN || !output_commit(recording, diagnostics)) {
        output_discard(recording);
        return STOP_BROKEN;
    }
    return reason;
}
