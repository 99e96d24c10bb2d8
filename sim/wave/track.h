// A planned signal with its place in an engine's frames: what each kind of waveform reads.
#pragma once

#include "sim/design.h"
#include "sim/wave/plan.h"

// The frames of one tick. They last until the next sample.
typedef struct {
    uint64_t tick;
    const uint64_t *inputs;
    const uint64_t *observed;
} Sample;

typedef struct {
    const WaveSignal *signal;
    bool reads_inputs;
    size_t offset; // in words
    size_t word_count;
    bool is_gated;
    size_t gate_offset; // in the observed frame
} Track;

typedef VECTOR(Track) TrackList;

TrackList tracks_locate(const Design *design, const WavePlan *plan);

// Whether its values are shown as names: tags, text and arms.
bool track_is_label(const Track *track);

// NULL while it has no value.
const uint64_t *track_words(const Track *track, const Sample *sample);

// Appends the value as TEXT prints it.
void track_print(TextBuffer *text, const Track *track, const uint64_t *words);
