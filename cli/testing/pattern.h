// The regular expressions of `-- error` and `-- warning` lines.
//
// They are POSIX's extended ones, in any letter case, with `\d`, `(?:...)`, and at the front
// `(?s)`, by which `.` matches a line end, and any number of `(?=...)` and `(?!...)`.
#pragma once

#include "compiler/base/arena.h"

typedef enum {
    PATTERN_FOUND,
    PATTERN_NOT_FOUND,
    PATTERN_MALFORMED,
} PatternResult;

PatternResult pattern_search(Arena *arena, const char *pattern, const char *text);
