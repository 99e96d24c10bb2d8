// The parts of a path, as text. Nothing here looks at the file system.
#pragma once

#include "compiler/base/arena.h"

#include <stdbool.h>

// For "a/b.bn": the folder "a", the name "b.bn" and the stem "b".
const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_stem(Arena *arena, const char *path);

// In any letter case. The extension is given without its dot.
bool path_has_extension(const char *path, const char *extension);
