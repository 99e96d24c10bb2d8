#include "compiler/base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 64 * 1024,
    LARGEST_SHARED = BLOCK_SIZE / 4
};

typedef struct Block {
    struct Block *previous;
    alignas(max_align_t) char bytes[];
} Block;

struct Arena {
    Block *blocks;
    char *free_start;
    size_t free_size;
    size_t total_size;
};

// The stated limits keep every design far from this; there is no useful way to go on.
static void *allocate_or_abort(size_t size)
{
    void *memory = calloc(1, size);
    if (memory == NULL) {
        fputs("boonhw: out of memory\n", stderr);
        abort();
    }
    return memory;
}

static char *add_block(Arena *arena, size_t size)
{
    Block *block = allocate_or_abort(sizeof(Block) + size);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->total_size += size;
    return block->bytes;
}

Arena *arena_create(void)
{
    return allocate_or_abort(sizeof(Arena));
}

void arena_destroy(Arena *arena)
{
    while (arena->blocks != NULL) {
        Block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    free(arena);
}

void *arena_allocate(Arena *arena, size_t size)
{
    if (size > LARGEST_SHARED) {
        return add_block(arena, size);
    }
    size_t unit = alignof(max_align_t);
    size_t rounded = size == 0 ? unit : (size + unit - 1) / unit * unit;
    if (rounded > arena->free_size) {
        arena->free_start = add_block(arena, BLOCK_SIZE);
        arena->free_size = BLOCK_SIZE;
    }
    void *memory = arena->free_start;
    arena->free_start += rounded;
    arena->free_size -= rounded;
    return memory;
}

size_t arena_size(const Arena *arena)
{
    return arena->total_size;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size + 1);
    if (size > 0) {
        memcpy(copy, bytes, size);
    }
    return copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}
