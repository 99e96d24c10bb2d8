// Turns keys into messages for the tick loop.
#pragma once

#include "sim/live/exchange.h"

typedef enum {
    MODE_BUTTONS,
    MODE_SERIAL,  // keys go down the serial line
    MODE_SETTING, // keys spell INPUT=VALUE
} KeyboardMode;

typedef struct {
    Arena *arena;
    const LiveOptions *options;
    Exchange *exchange;
    KeyboardMode mode;
    bool can_type; // the serial line is ours
    uint64_t *levels;
    TextBuffer setting;
    const char *problem; // with the last setting; NULL after the next key
    int escape_length;   // so far, within what an arrow key or the like sends
    bool wants_suspend;
} Keyboard;

Keyboard keyboard_create(Arena *arena, const LiveOptions *options, Exchange *exchange);

// How many keys it can take without losing any.
size_t keyboard_room(const Keyboard *keyboard);

void keyboard_take(Keyboard *keyboard, char key);
