// Finds the top module of a user's Verilog file and its ports, by having Verilator read it.
#pragma once

#include "compiler/base/diagnostics.h"

// The name that the user's file has in a workshop.
#define COUNTERPART_FILE "counterpart.sv"

typedef struct {
    const char *name;
    uint32_t width;
    bool is_input;
} ForeignPort;

typedef struct {
    const char *name;
    VECTOR(ForeignPort) ports;
    TextList included; // the text of each other file that it draws on
} ForeignModule;

// With `may_differ`, the file's only top module serves if none has this name. False if it reported
// an error.
bool foreign_module_read(Arena *arena, const SourceFile *source, const char *name, bool may_differ,
                         ForeignModule *module, Diagnostics *diagnostics);
