#include "sim/host/cache.h"

#include "sim/host/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

// As the XDG specification has it, a relative $XDG_CACHE_HOME does not count.
static const char *cache_folder(Arena *arena)
{
    const char *chosen = getenv("XDG_CACHE_HOME");
    if (chosen != NULL && chosen[0] == '/') {
        return arena_format(arena, "%s/boonhw", chosen);
    }
    const char *home = getenv("HOME");
    return home != NULL && home[0] == '/' ? arena_format(arena, "%s/.cache/boonhw", home) : NULL;
}

const char *cache_path(Arena *arena, const char *kind, const char *const *texts)
{
    const char *folder = cache_folder(arena);
    Diagnostics ignored = {.arena = arena};
    if (folder == NULL || !folder_create(arena, folder, &ignored) || access(folder, W_OK) != 0) {
        return NULL;
    }
    VECTOR(XXH128_hash_t) parts = {0};
    for (const char *const *text = texts; *text != NULL; text++) {
        VECTOR_PUSH(arena, &parts, XXH3_128bits(*text, strlen(*text)));
    }
    XXH128_hash_t hash = XXH3_128bits(parts.items, parts.count * sizeof(*parts.items));
    return arena_format(arena, "%s/%s-%016" PRIx64 "%016" PRIx64, folder, kind, hash.high64,
                        hash.low64);
}

bool cache_has(const char *path)
{
    return path != NULL && access(path, R_OK) == 0;
}

void cache_store(Arena *arena, const char *path, const char *product)
{
    Diagnostics ignored = {.arena = arena};
    if (path != NULL) {
        output_copy(arena, path, product, &ignored);
    }
}
