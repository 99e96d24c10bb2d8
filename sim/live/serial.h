// The far end of a design's serial line: eight data bits, no parity, one stop bit, timed in ticks.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A zeroed frame is none. Bit 0 is the start bit.
typedef struct {
    double ticks_per_bit;
    bool is_busy;
    uint64_t start;
    unsigned bit;
    unsigned bits; // what is sent, or what has come so far
    bool was_high; // for receiving
} SerialLine;

void serial_send(SerialLine *line, uint64_t tick, uint8_t byte);

// The level to drive in this tick. Ticks must not fall.
bool serial_level(SerialLine *line, uint64_t tick);

// The tick in which a busy sender's next bit begins.
uint64_t serial_next_bit(const SerialLine *line);

// Takes the level of ticks `first` ... `end - 1`, which follow those before. True if they complete
// a byte. One with a low stop bit is dropped.
bool serial_receive(SerialLine *line, bool level, uint64_t first, uint64_t end, uint8_t *byte);

// The tick in which a busy receiver next looks at the line.
uint64_t serial_next_sample(const SerialLine *line);
