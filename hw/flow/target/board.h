// A board: its chip, its oscillator, its programmer and its named pins, from a data file.
#pragma once

#include "compiler/base/diagnostics.h"

typedef enum {
    FAMILY_ICE40,
    FAMILY_ECP5,
    FAMILY_GOWIN,
} FamilyKind;

typedef enum {
    SIGNAL_LED,
    SIGNAL_BUTTON,
    SIGNAL_SWITCH,
    SIGNAL_INPUT,    // something else on the board drives it
    SIGNAL_OUTPUT,   // the chip drives it
    SIGNAL_FREE,     // either way, as on a header
    SIGNAL_GROUNDED, // the chip holds it low unless a port takes it
} SignalKind;

typedef struct {
    bool is_active_low;
    bool has_pull_up;
    bool is_open_drain;
    bool is_unverified; // its source does not say which level is active
} PinMarks;

typedef struct {
    SignalKind kind;
    const char *name;
    const char *pin; // of the package: "35", "J3"
    PinMarks marks;
} BoardSignal;

typedef struct {
    const char *name;
    const char *title;
    const SourceFile *file;
    TextList sources;
    FamilyKind family;
    TextList devices; // that the board is sold with
    const char *device;
    const char *die; // Gowin's tools want it besides the device
    const char *package;
    const char *clock_pin;
    uint64_t clock_hz;
    bool is_clock_on_pll_pad;
    TextList programmer; // its arguments, without the bitstream; may be empty
    VECTOR(BoardSignal) signals;
} Board;

TextList board_names(Arena *arena);

// A built-in board by name, or else a file by path. NULL if it reported an error.
Board *board_load(Arena *arena, const char *name, Diagnostics *diagnostics);

// In any letter case. NULL if there is none.
const BoardSignal *board_signal(const Board *board, const char *name);

// As a board file writes them.
const char *family_name(FamilyKind family);
const char *signal_kind_name(SignalKind kind);

// Sets the mark that the word names: low, high, pullup, open_drain, unverified. False for any
// other.
bool pin_marks_add(PinMarks *marks, const char *word);

// `35` or `j3` in capitals, or NULL if the word cannot be a package pin.
const char *package_pin(Arena *arena, const char *word);
