// The timers that are set, earliest deadline first; equal deadlines in the order they were set.
#pragma once

#include "compiler/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t owner; // the caller's to use

    // Both stay as they are when the timer is taken from the heap.
    bool is_set;
    uint64_t deadline;

    bool slides; // its deadline moves on with every idle tick, so waiting never reaches it
    uint64_t order;
    size_t position; // in the heap, from 1; 0 while it is not there
} Timer;

typedef struct {
    Timer **timers;
    size_t count;
    uint64_t next_order;
    uint64_t now; // no deadline is earlier. They are compared as distances from it, and may wrap
} TimerHeap;

TimerHeap timer_heap_create(Arena *arena, size_t capacity);

// Replaces any deadline that the timer had.
void timer_set(TimerHeap *heap, Timer *timer, uint64_t deadline);
void timer_cancel(TimerHeap *heap, Timer *timer);

// Takes the next timer whose deadline is `now`, or gives NULL.
Timer *timer_take_due(TimerHeap *heap, uint64_t now);

// The ticks from `now` to the first deadline that does not slide; UINT64_MAX if there is none.
uint64_t timer_heap_wait(const TimerHeap *heap, uint64_t now);
