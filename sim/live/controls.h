// What stands in for the board at each of a design's ports.
#pragma once

#include "compiler/base/diagnostics.h"
#include "sim/design.h"

// Keys that do something else, whatever the design.
#define COMMAND_KEYS "qpns="

typedef enum {
    CONTROL_BUTTON, // its key presses it for a moment
    CONTROL_SWITCH, // its key turns it over
    CONTROL_VALUE,  // has no key; set by name
    CONTROL_SERIAL,
} ControlKind;

typedef struct {
    ControlKind kind;
    char key; // 0 for none
} Control;

typedef struct {
    TextList keys;     // each KEY=PORT
    TextList switches; // ports
    TextList settings; // each PORT=VALUE
    bool has_serial;
    const char *receive_port; // NULL to look for the usual names
    const char *transmit_port;
} ControlOptions;

typedef struct {
    Control *inputs;
    uint64_t *levels;      // an input frame to start with
    const Signal *receive; // the design's serial input and output; either may be NULL
    const Signal *transmit;
} Controls;

// NULL if it reported wrong usage.
const Controls *controls_create(const Design *design, const ControlOptions *options,
                                Diagnostics *diagnostics);

// Puts `PORT=VALUE` into an input frame. Gives what is wrong with it, or NULL.
const char *controls_set(Arena *arena, const Design *design, const char *setting, uint64_t *levels);
