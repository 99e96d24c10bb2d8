#include "hw/flow/target/clocking.h"

#include <math.h>

// Block RAM reads as zero for a while after configuration; the least hold fills the synchronizers.
enum {
    HOLD_MICROSECONDS = 15,
    LEAST_HOLD_TICKS = 4,
};

// The iCE40 PLL's ranges, in hertz: at its phase detector, its oscillator and its output.
static const double DETECTOR_RANGE[] = {10e6, 133e6};
static const double VCO_RANGE[] = {533e6, 1066e6};
static const double OUTPUT_RANGE[] = {16e6, 275e6};

static const double GREATEST_ERROR = 0.03;

typedef struct {
    double wanted;
    double error;
    Clocking best;
} Search;

const char *frequency_text(Arena *arena, double hertz)
{
    if (hertz >= 1e6) {
        return arena_format(arena, "%.9g MHz", hertz / 1e6);
    }
    return arena_format(arena, hertz >= 1e3 ? "%.9g kHz" : "%.9g Hz",
                        hertz >= 1e3 ? hertz / 1e3 : hertz);
}

static bool is_within(double hertz, const double range[2])
{
    return hertz >= range[0] && hertz <= range[1];
}

// Of candidates that are equally near, the first stays.
static void consider(Search *search, Clocking candidate, double source_hz)
{
    double divisor = fmax(1, round(source_hz / search->wanted));
    double error = fabs(source_hz / divisor / search->wanted - 1);
    if (error < search->error - 1e-9) {
        candidate.divisor = (uint64_t)divisor;
        candidate.source_hz = (uint64_t)round(source_hz);
        candidate.hertz = (uint64_t)round(source_hz / divisor);
        search->best = candidate;
        search->error = error;
    }
}

static unsigned filter_range_for(double detector_hz)
{
    static const double limits[] = {17e6, 26e6, 44e6, 66e6, 101e6};
    unsigned range = 1;
    while (range <= COUNT_OF(limits) && detector_hz >= limits[range - 1]) {
        range++;
    }
    return range;
}

// A divider follows the PLL only where the rate is below the PLL's own range, and then runs slowly.
static void consider_plls(Search *search, double oscillator_hz)
{
    double fastest = search->wanted < OUTPUT_RANGE[0] ? 2 * OUTPUT_RANGE[0] : 1.4 * search->wanted;
    for (unsigned divq = 6; divq >= 1; divq--) {
        for (unsigned divr = 0; divr < 16; divr++) {
            double detector = oscillator_hz / (divr + 1);
            for (unsigned divf = 0; divf < 128 && is_within(detector, DETECTOR_RANGE); divf++) {
                double vco = detector * (divf + 1);
                double output = vco / (1U << divq);
                if (is_within(vco, VCO_RANGE) && is_within(output, OUTPUT_RANGE) &&
                    output <= fastest) {
                    PllSettings pll = {divr, divf, divq, filter_range_for(detector)};
                    consider(search, (Clocking){.has_pll = true, .pll = pll}, output);
                }
            }
        }
    }
}

bool clocking_choose(const Board *board, uint64_t wanted_hz, Clocking *clocking,
                     Diagnostics *diagnostics)
{
    Search search = {.wanted = (double)(wanted_hz ? wanted_hz : board->clock_hz),
                     .error = INFINITY};
    consider(&search, (Clocking){0}, (double)board->clock_hz);
    if (board->family == FAMILY_ICE40) {
        consider_plls(&search, (double)board->clock_hz);
    }
    if (search.error > GREATEST_ERROR) {
        Arena *arena = diagnostics->arena;
        Diagnostic *error =
            report_failure(diagnostics, STATUS_FAILED, "%s cannot make a clock of %s", board->name,
                           frequency_text(arena, search.wanted));
        diagnostic_hint(
            error, "the nearest is %s; %s", frequency_text(arena, (double)search.best.hertz),
            board->family == FAMILY_ICE40
                ? "the PLL goes up to 275 MHz"
                : "on this family the oscillator can only be divided by a whole number");
        return false;
    }
    *clocking = search.best;
    uint64_t hold = (clocking->hertz * HOLD_MICROSECONDS + 999999) / 1000000;
    clocking->hold_ticks = hold > LEAST_HOLD_TICKS ? hold : LEAST_HOLD_TICKS;
    return true;
}
