// Numbers as people type them on a command line: `1_000`, `0xFF`, `1e6`, `48MHz`, `1.5ms`.
//
// Each gives false if the text is no such quantity, or if the result needs more than 64 bits.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool parse_count(const char *text, uint64_t *count);

// In whole hertz, at least 1.
bool parse_frequency(const char *text, uint64_t *hertz);

// Rounds to the nearest tick. The unit is required.
bool parse_duration(const char *text, uint64_t clock_hz, uint64_t *ticks);
