#include "compiler/base/table.h"

#include <string.h>
#include <xxhash.h>

// uthash allocates through these, which puts its buckets in the `arena` of the calling function.
#define uthash_malloc(size) arena_allocate(arena, size)
#define uthash_free(pointer, size) ((void)(pointer))
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)XXH3_64bits(key, size))
#include <uthash.h>

// In a large table each link of a chain is a cache miss, so grow sooner than uthash would.
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 6U

typedef struct TableEntry {
    void *value;
    UT_hash_handle hh;
} TableEntry;

static TableEntry *find(const Table *table, const void *key, size_t key_size)
{
    TableEntry *entry = NULL;
    HASH_FIND(hh, table->entries, key, (unsigned)key_size, entry);
    return entry;
}

void *table_get(const Table *table, const void *key, size_t key_size)
{
    TableEntry *entry = find(table, key, key_size);
    return entry == NULL ? NULL : entry->value;
}

void table_put(Arena *arena, Table *table, const void *key, size_t key_size, void *value)
{
    TableEntry *entry = find(table, key, key_size);
    if (entry == NULL) {
        entry = ARENA_NEW(arena, TableEntry);
        void *kept_key = arena_copy(arena, key, key_size);
        HASH_ADD_KEYPTR(hh, table->entries, kept_key, (unsigned)key_size, entry);
    }
    entry->value = value;
}

void *table_get_named(const Table *table, const char *name)
{
    return table_get(table, name, strlen(name));
}

void table_put_named(Arena *arena, Table *table, const char *name, void *value)
{
    table_put(arena, table, name, strlen(name), value);
}
