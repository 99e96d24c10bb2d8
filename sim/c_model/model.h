// Turns a design into a C model for users' own test benches: the native engine's step function,
// with typed ports and an event loop round it (rtl_templates/model).
#pragma once

#include "sim/design.h"

typedef struct {
    const char *file_stem; // the source includes STEM.h
    const char *header;
    const char *source;
} CModel;

CModel c_model_write(Arena *arena, Design *design);
