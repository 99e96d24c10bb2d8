// A hash table from keys of any bytes to pointers, in an arena. A zeroed table is empty.
#pragma once

#include "compiler/base/arena.h"

typedef struct {
    struct TableEntry *entries;
} Table;

// NULL if the key is absent.
void *table_get(const Table *table, const void *key, size_t key_size);

// Copies the key, and replaces any value that it had.
void table_put(Arena *arena, Table *table, const void *key, size_t key_size, void *value);

void *table_get_named(const Table *table, const char *name);
void table_put_named(Arena *arena, Table *table, const char *name, void *value);
