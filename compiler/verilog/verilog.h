// Writes a netlist as one self-contained Verilog-2005 module.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/netlist/netlist.h"

// The text, and the identifiers in it that a harness or a board top refers to.
typedef struct {
    const char *text;
    const char *name;
    const char *clock; // NULL if the module has no clock
    TextList inputs;   // one for each of the netlist's
    TextList outputs;
    TextList probes; // wires or registers inside the module
} VerilogModule;

// NULL if it reported something that the Verilog tools cannot take.
const VerilogModule *verilog_write(Arena *arena, const Netlist *netlist, Diagnostics *diagnostics);
