// Writes blocks to a stream on a thread of its own.
//
// Handing a waveform to the system takes longer than making it, so the two overlap, and the system
// gets it in the way that costs it least: in whole, aligned blocks, for which room is set aside.
#pragma once

#include "compiler/base/arena.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    SPOOL_BLOCK_SIZE = 256 * 1024
};

typedef struct Spool Spool;

// The stream must be unused so far, and is the spool's until it is closed. Each block may be
// overrun by `margin` bytes. NULL if the system has no thread left.
Spool *spool_open(Arena *arena, FILE *stream, size_t margin);

// The block that is being filled.
char *spool_block(Spool *spool);

// Queues that block, which is filled up to `end`, and waits until another is free. What lies past
// the last whole SPOOL_BLOCK_SIZE starts the new block. Returns where to go on in it.
char *spool_submit(Spool *spool, const char *end);

bool spool_has_failed(Spool *spool);

// Queues all that is left, up to `end`, and closes.
void spool_finish(Spool *spool, const char *end);

// Waits until what is queued is written. After a failed write, errno says why. May be called again.
void spool_close(Spool *spool);
