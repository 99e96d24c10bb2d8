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
static inline const uint64_t *track_words(const Track *track, const Sample *sample)
{
    if (track->is_gated && !sample->observed[track->gate_offset]) {
        return NULL;
    }
    return (track->reads_inputs ? sample->inputs : sample->observed) + track->offset;
}

// What a track showed in the last sample.
typedef struct {
    const Track *track;
    bool has_started;
    bool has_value;
    uint64_t *words;
} TrackMemory;

TrackMemory track_memory_create(Arena *arena, const Track *track);

// Takes the new value, and says whether it differs. The first always does.
static inline bool track_memory_update(TrackMemory *memory, const Sample *sample)
{
    const uint64_t *words = track_words(memory->track, sample);
    uint64_t difference = !memory->has_started || memory->has_value != (words != NULL);
    memory->has_started = true;
    memory->has_value = words != NULL;
    size_t count = words ? memory->track->word_count : 0;
    for (size_t index = 0; index < count; index++) {
        difference |= words[index] ^ memory->words[index];
        memory->words[index] = words[index];
    }
    return difference != 0;
}

// Appends the value as TEXT prints it.
void track_print(TextBuffer *text, const Track *track, const uint64_t *words);
