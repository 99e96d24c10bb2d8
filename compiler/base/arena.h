// Memory that is handed out piece by piece and freed all at once.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_position, first_argument)                                               \
    __attribute__((format(printf, format_position, first_argument)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);

// Zeroed, aligned for any type, and never NULL.
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));

// Bytes taken from the system so far, for code that enforces a limit.
size_t arena_size(const Arena *arena);

#define ARENA_NEW(arena, Item) ((Item *)arena_allocate((arena), sizeof(Item)))
#define ARENA_ARRAY(arena, Item, count) ((Item *)arena_allocate((arena), sizeof(Item) * (count)))

// The copy is followed by a zero byte, so this also copies text of a known length.
void *arena_copy(Arena *arena, const void *bytes, size_t size);

char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_format_list(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
