#include "sim/live/queue.h"

#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>

Bell bell_create(void)
{
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void bell_ring(Bell bell)
{
    eventfd_write(bell, 1);
}

void bell_quiet(Bell bell)
{
    eventfd_t rings = 0;
    eventfd_read(bell, &rings);
}

void bell_wait(Bell bell, double seconds)
{
    poll(&(struct pollfd){.fd = bell, .events = POLLIN}, 1, (int)ceil(fmax(seconds, 0) * 1000));
    bell_quiet(bell);
}

Queue *queue_create(Arena *arena, size_t item_size, size_t capacity)
{
    Queue *queue = ARENA_NEW(arena, Queue);
    *queue = (Queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                     .items = arena_allocate(arena, item_size * capacity),
                     .item_size = item_size,
                     .capacity = capacity};
    return queue;
}

static char *item_at(const Queue *queue, size_t position)
{
    return queue->items + (queue->head + position) % queue->capacity * queue->item_size;
}

static bool add(Queue *queue, const void *item, bool replaces)
{
    pthread_mutex_lock(&queue->lock);
    queue->count = replaces ? 0 : queue->count;
    bool has_room = queue->count < queue->capacity;
    if (has_room) {
        memcpy(item_at(queue, queue->count++), item, queue->item_size);
    }
    pthread_mutex_unlock(&queue->lock);
    return has_room;
}

bool queue_push(Queue *queue, const void *item)
{
    return add(queue, item, false);
}

void queue_replace(Queue *queue, const void *item)
{
    add(queue, item, true);
}

static bool take(Queue *queue, void *item, bool removes)
{
    pthread_mutex_lock(&queue->lock);
    bool has_item = queue->count > 0;
    if (has_item) {
        memcpy(item, item_at(queue, 0), queue->item_size);
    }
    if (has_item && removes) {
        queue->head = (queue->head + 1) % queue->capacity;
        queue->count--;
    }
    pthread_mutex_unlock(&queue->lock);
    return has_item;
}

bool queue_peek(Queue *queue, void *item)
{
    return take(queue, item, false);
}

bool queue_pop(Queue *queue, void *item)
{
    return take(queue, item, true);
}

size_t queue_room(Queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t room = queue->capacity - queue->count;
    pthread_mutex_unlock(&queue->lock);
    return room;
}

bool queue_is_empty(Queue *queue)
{
    return queue_room(queue) == queue->capacity;
}
