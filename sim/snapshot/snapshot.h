// A design's state between two ticks, to and from the file that docs/snapshots.md describes.
#pragma once

#include "sim/engine.h"

// The file appears whole or not at all. False if it reported an error.
bool snapshot_write(const Design *design, const StateImage *image, const char *path,
                    Diagnostics *diagnostics);

// NULL if it reported that the file is unreadable, is damaged or does not fit the design.
// Any image that it gives is safe to restore.
StateImage *snapshot_read(const Design *design, const char *path, Diagnostics *diagnostics);

// The same for a file's bytes. The path only names it in errors.
StateImage *snapshot_parse(const Design *design, const char *path, const char *text, size_t length,
                           Diagnostics *diagnostics);
