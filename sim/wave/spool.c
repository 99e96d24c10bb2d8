#include "sim/wave/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK_COUNT = 4
};

struct Spool {
    FILE *stream;
    pthread_t thread;
    char *blocks[BLOCK_COUNT];
    size_t sizes[BLOCK_COUNT];
    atomic_int failure; // an errno, or 0

    pthread_mutex_t lock;
    pthread_cond_t change;
    size_t submitted_count;
    size_t written_count;
    bool is_closed;
};

static void write_block(Spool *spool, const char *block, size_t size)
{
    // Spares the file system its bookkeeping for each page. Only a hint, which a pipe refuses.
    int file = fileno(spool->stream);
    (void)fallocate(file, FALLOC_FL_KEEP_SIZE, lseek(file, 0, SEEK_CUR), (off_t)size);
    if (fwrite(block, 1, size, spool->stream) < size) {
        spool->failure = errno;
    }
}

static void *write_blocks(void *context)
{
    Spool *spool = context;
    pthread_mutex_lock(&spool->lock);
    while (spool->written_count < spool->submitted_count || !spool->is_closed) {
        if (spool->written_count == spool->submitted_count) {
            pthread_cond_wait(&spool->change, &spool->lock);
            continue;
        }
        size_t index = spool->written_count % BLOCK_COUNT;
        pthread_mutex_unlock(&spool->lock);
        write_block(spool, spool->blocks[index], spool->sizes[index]);
        pthread_mutex_lock(&spool->lock);
        spool->written_count++;
        pthread_cond_signal(&spool->change);
    }
    pthread_mutex_unlock(&spool->lock);
    return NULL;
}

Spool *spool_open(Arena *arena, FILE *stream, size_t margin)
{
    Spool *spool = ARENA_NEW(arena, Spool);
    spool->stream = stream;
    setvbuf(stream, NULL, _IONBF, 0);
    for (size_t index = 0; index < BLOCK_COUNT; index++) {
        spool->blocks[index] = arena_allocate(arena, SPOOL_BLOCK_SIZE + margin);
    }
    pthread_mutex_init(&spool->lock, NULL);
    pthread_cond_init(&spool->change, NULL);
    return pthread_create(&spool->thread, NULL, write_blocks, spool) == 0 ? spool : NULL;
}

char *spool_block(Spool *spool)
{
    return spool->blocks[spool->submitted_count % BLOCK_COUNT];
}

static void queue_block(Spool *spool, size_t size)
{
    pthread_mutex_lock(&spool->lock);
    spool->sizes[spool->submitted_count++ % BLOCK_COUNT] = size;
    pthread_cond_signal(&spool->change);
    while (spool->submitted_count - spool->written_count == BLOCK_COUNT) {
        pthread_cond_wait(&spool->change, &spool->lock);
    }
    pthread_mutex_unlock(&spool->lock);
}

char *spool_submit(Spool *spool, const char *end)
{
    size_t size = (size_t)(end - spool_block(spool));
    size_t rest = size % SPOOL_BLOCK_SIZE;
    queue_block(spool, size - rest);
    memcpy(spool_block(spool), end - rest, rest);
    return spool_block(spool) + rest;
}

void spool_finish(Spool *spool, const char *end)
{
    queue_block(spool, (size_t)(end - spool_block(spool)));
    spool_close(spool);
}

bool spool_has_failed(Spool *spool)
{
    return spool->failure != 0;
}

void spool_close(Spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    bool was_closed = spool->is_closed;
    spool->is_closed = true;
    pthread_cond_signal(&spool->change);
    pthread_mutex_unlock(&spool->lock);
    if (!was_closed) {
        pthread_join(spool->thread, NULL);
    }
    if (spool->failure) {
        errno = spool->failure;
    }
}
