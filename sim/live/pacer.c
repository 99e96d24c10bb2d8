#include "sim/live/pacer.h"

#include <math.h>
#include <time.h>

double wall_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void pacer_start(Pacer *pacer, uint64_t tick, double now)
{
    pacer->origin = now;
    pacer->origin_tick = tick;
}

double pacer_time_of(const Pacer *pacer, uint64_t tick)
{
    return pacer->origin + (double)(tick - pacer->origin_tick) / pacer->ticks_per_second;
}

uint64_t pacer_due(Pacer *pacer, uint64_t excused_tick, double now)
{
    // Lag starts only once the next tick is due, however slow the clock is.
    double excess = now - pacer_time_of(pacer, excused_tick + 1) - pacer->most_catch_up;
    if (excess > 0) {
        pacer->origin += excess;
        pacer->dropped += excess;
    }
    double elapsed = fmin((now - pacer->origin) * pacer->ticks_per_second + 1e-3, 0x1p62);
    return pacer->origin_tick + (uint64_t)elapsed;
}
