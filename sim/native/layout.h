// Where compiled code keeps a design's state, and where it reports what a tick did.
//
// Every build of a design shares one layout, so a run can change builds between two ticks.
#pragma once

#include "sim/design.h"

// Some of a register's bits, in a word of the state.
typedef struct {
    const Register *owner;
    uint32_t low;
    uint32_t width;
} StateWord;

// A cell is `cell_words` numbers of `word_bytes` each.
typedef struct {
    size_t offset; // in bytes, a multiple of 8
    size_t byte_count;
    uint32_t word_bytes;
    uint32_t cell_words;
    size_t first_write; // in the report
} MemoryPlace;

// The report is an array of words: one flag, then the writes, the timers and the effects.
enum {
    REPORT_HAS_EFFECTS = 0,

    // Within a write's, a timer's and an effect's own words.
    WRITE_ENABLE = 0,
    WRITE_ADDRESS = 1,
    WRITE_DATA = 2,
    TIMER_COUNTING = 0,
    TIMER_DEADLINE = 1,
    TIMER_WORDS = 2,
    EFFECT_ENABLE = 0,
    EFFECT_MESSAGE = 1,
};

typedef struct {
    const Netlist *netlist;

    VECTOR(StateWord) state;  // those of one register are together, lowest first
    size_t *register_words;   // by register: its first word
    size_t first_timer_state; // the timers, a word each, come last

    MemoryPlace *memories;
    size_t memory_bytes;

    size_t first_timer_report;
    size_t *effect_reports; // by effect
    size_t report_words;
} Layout;

const Layout *layout_create(Arena *arena, const Netlist *netlist);

// Where a write of a memory is in the report.
size_t layout_write_report(const MemoryPlace *place, size_t write);

// The word's share of a value of its register.
uint64_t state_word_bits(const StateWord *word, mpz_srcptr value);
