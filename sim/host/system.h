// What the machine that we run on says of itself.
#pragma once

#include <stdint.h>
#include <stdio.h>

uint64_t processor_count(void);

// From some fixed moment, for timing work.
double monotonic_seconds(void);

// In columns; `otherwise` if the stream is no terminal.
unsigned terminal_width(FILE *stream, unsigned otherwise);
