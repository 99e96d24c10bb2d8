// What the user sees: text that scrolls, and below it a panel with the ports.
//
// Where standard output is no terminal it gets the text alone, and changes of the outputs go to
// standard error, a line each.
#pragma once

#include "sim/live/keyboard.h"

typedef struct Screen Screen;

Screen *screen_create(Arena *arena, const LiveOptions *options, bool is_terminal);
void screen_add_serial(Screen *screen, uint8_t byte);
void screen_add_line(Screen *screen, const char *line);
void screen_draw(Screen *screen, Picture *picture, const Keyboard *keyboard);

// Leaves what is drawn where it is, so that the next panel comes below whatever is printed.
void screen_let_go(Screen *screen);
