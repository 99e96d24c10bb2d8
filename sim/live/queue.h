// Bounded queues between two threads, and the bells with which each wakes the other.
#pragma once

#include "compiler/base/arena.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

// A descriptor that is readable from a ring until it is quieted. -1 if the system has none left.
typedef int Bell;

Bell bell_create(void);
void bell_ring(Bell bell);
void bell_quiet(Bell bell);

// Until it rings or the time is up. Leaves it quiet.
void bell_wait(Bell bell, double seconds);

typedef struct {
    pthread_mutex_t lock;
    char *items;
    size_t item_size;
    size_t capacity;
    size_t head;
    size_t count;
} Queue;

Queue *queue_create(Arena *arena, size_t item_size, size_t capacity);

// False if it is full, and the item stays the caller's.
bool queue_push(Queue *queue, const void *item);

// Coalesces: the item takes the place of any that wait.
void queue_replace(Queue *queue, const void *item);

// Both copy the oldest item, and give false if there is none.
bool queue_peek(Queue *queue, void *item);
bool queue_pop(Queue *queue, void *item);

size_t queue_room(Queue *queue);
bool queue_is_empty(Queue *queue);
