// Verilog text that connects a module's ports to vectors laid out as frames.
#pragma once

#include "sim/rtl/rtl.h"

// The size of a frame's vector, which is never empty.
size_t frame_words(const FrameLayout *layout);
const char *frame_bits(Arena *arena, const FrameLayout *layout);

// The signal's part of a frame's vector: "stimulus[64 +: 8]".
const char *frame_part(Arena *arena, const char *vector, const Signal *signal);

// Appends to an instance's list of connections. Does nothing for a NULL port.
void connect_port(TextBuffer *connections, const char *port, const char *signal);

// The connections of the clock to `clock`, and of the inputs to `stimulus`.
TextBuffer connect_inputs(const Design *design, const char *clock, const TextList *inputs);

// The module boon_wrapper around the setup's top.
const char *wrapper_text(const Design *design, const RtlSetup *setup);
