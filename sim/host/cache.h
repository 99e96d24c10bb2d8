// Build products kept by content hash under $XDG_CACHE_HOME/boonhw.
//
// An entry is one file that appears by a rename, so runs can share the cache and an interrupted
// one leaves nothing half-written.
#pragma once

#include "compiler/base/diagnostics.h"

// Where the product of these texts belongs, whether or not it is there yet: KIND-HASH.
// The texts are all that it depends on (sources, flags, tool versions), ended by NULL.
// NULL if there is no cache folder that can be written.
const char *cache_path(Arena *arena, const char *kind, const char *const *texts);

// False for a NULL path.
bool cache_has(const char *path);

// Copies a finished product, permissions included, to its cache path. Failing to is no error:
// the caller still has the product.
void cache_store(Arena *arena, const char *path, const char *product);
