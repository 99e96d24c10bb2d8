// Writes blocks to a stream on a thread of its own.
//
// Handing a waveform to the system takes about as long as making it, so the two overlap.
#pragma once

#include "compiler/base/arena.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct Spool Spool;

// The stream is the spool's until it is closed. NULL if the system has no thread left.
Spool *spool_open(Arena *arena, FILE *stream, size_t block_size);

// The block to fill next.
char *spool_block(Spool *spool);

// Queues the first `size` bytes of that block, and waits until another is free.
void spool_submit(Spool *spool, size_t size);

bool spool_has_failed(Spool *spool);

// Waits until all is written. After a failed write, errno says why. May be called again.
void spool_close(Spool *spool);
