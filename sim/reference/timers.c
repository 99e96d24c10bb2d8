// Converts between the slots that count ticks and deadlines in the timer heap.
//
// Nothing counts while a node waits. Its ELAPSED, DUE and NOW are stale then, and are worked out
// from the deadline when someone wants to see them.
#include "sim/reference/machine.h"

static uint64_t time_mask(const Stream *ring)
{
    return low_mask(bits_for(ring->node->ticks));
}

static uint64_t oldest_stamp(const Stream *ring)
{
    return slot_of(ring, SLOT_STAMPS)[*slot_of(ring, SLOT_HEAD)];
}

// Whether the node waits; if so, for how many ticks before the one in which it is due.
static bool find_wait(const Stream *stream, uint64_t *wait)
{
    uint64_t ticks = stream->node->ticks;
    switch (stream->kind) {
    case NODE_INTERVAL:
    case NODE_TIMEOUT:
        *wait = *slot_of(stream, SLOT_DUE) != 0 ? 0 : ticks - *slot_of(stream, SLOT_ELAPSED);
        return stream->kind == NODE_INTERVAL || *slot_of(stream, SLOT_HAS) == 0;
    case NODE_DEBOUNCE:
        *wait = ticks - 1 - *slot_of(stream, SLOT_ELAPSED);
        return *slot_of(stream, SLOT_RUNNING) != 0;
    case NODE_DELAY:
    case NODE_BUFFER:
        if (ticks == 0 || *slot_of(stream, SLOT_COUNT) == 0) {
            return false;
        }
        *wait = (oldest_stamp(stream) - *slot_of(stream, SLOT_NOW)) & time_mask(stream);
        return true;
    default:
        return false;
    }
}

void stream_set_timer(Machine *machine, Stream *stream, uint64_t next_tick)
{
    uint64_t wait = 0;
    if (find_wait(stream, &wait)) {
        timer_set(&machine->timers, &stream->state->timer, next_tick + wait);
    } else {
        timer_cancel(&machine->timers, &stream->state->timer);
    }
}

void stream_read_timer(const Machine *machine, Stream *stream)
{
    if (stream->state == NULL || !stream->state->timer.is_set) {
        return;
    }
    uint64_t ticks = stream->node->ticks;
    uint64_t wait = stream->state->timer.deadline - machine->engine.tick;
    if (stream->kind == NODE_DEBOUNCE) {
        *slot_of(stream, SLOT_ELAPSED) = ticks - 1 - wait;
    } else if (stream->kind == NODE_INTERVAL || stream->kind == NODE_TIMEOUT) {
        *slot_of(stream, SLOT_DUE) = wait == 0;
        *slot_of(stream, SLOT_ELAPSED) = wait == 0 ? 0 : ticks - wait;
    } else {
        *slot_of(stream, SLOT_NOW) = (oldest_stamp(stream) - wait) & time_mask(stream);
    }
}
