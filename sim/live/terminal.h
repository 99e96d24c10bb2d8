// The user's terminal, which gives up its line editing for a while, and a pseudo-terminal of our
// own.
#pragma once

#include "compiler/base/diagnostics.h"

// Makes standard input, if it is a terminal, hand over each key at once and unseen, and hides the
// cursor of one that is drawn on. Both are undone by terminal_leave or by any signal that ends us.
void terminal_enter(bool is_drawn_on);
void terminal_leave(void);

// Whether Ctrl-C is a signal again, for a time in which nobody reads the keys.
void terminal_allow_signals(bool allows);

// Does what Ctrl-Z does elsewhere, and returns when the program goes on.
void terminal_suspend(void);

typedef struct {
    int ours;   // never blocks
    int theirs; // held open, so that programs can come and go
    const char *path;
} PseudoTerminal;

// False if it reported an error.
bool pseudo_terminal_open(Arena *arena, PseudoTerminal *terminal, Diagnostics *diagnostics);

// First waits, for at most this many seconds, until what was written has been read.
void pseudo_terminal_close(const PseudoTerminal *terminal, double patience);
