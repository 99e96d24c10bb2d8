#include "sim/wave/track.h"

static size_t probe_offset(const Design *design, uint32_t probe)
{
    return design->observed.signals.items[design->graph->outputs.count + probe].offset;
}

static size_t source_offset(const Design *design, WaveSource source)
{
    switch (source.kind) {
    case SOURCE_INPUT:
        return design->inputs.signals.items[source.index].offset;
    case SOURCE_OUTPUT:
        return design->observed.signals.items[source.index].offset;
    default:
        return probe_offset(design, source.index);
    }
}

TrackList tracks_locate(const Design *design, const WavePlan *plan)
{
    TrackList tracks = {0};
    for (size_t index = 0; index < plan->signals.count; index++) {
        const WaveSignal *signal = &plan->signals.items[index];
        bool is_gated = signal->gate != NO_PROBE;
        Track track = {
            .signal = signal,
            .reads_inputs = signal->source.kind == SOURCE_INPUT,
            .offset = source_offset(design, signal->source),
            .word_count =
                signal->role == WAVE_ARM ? signal->type->count - 1 : words_for(signal->type->width),
            .is_gated = is_gated,
            .gate_offset = is_gated ? probe_offset(design, signal->gate) : 0,
        };
        VECTOR_PUSH(design->arena, &tracks, track);
    }
    return tracks;
}

bool track_is_label(const Track *track)
{
    return track->signal->type->kind == TYPE_TAGS || track->signal->type->kind == TYPE_TEXT;
}

TrackMemory track_memory_create(Arena *arena, const Track *track)
{
    // A label of no bits still has a word to be looked up by.
    return (TrackMemory){track, .words = ARENA_ARRAY(arena, uint64_t, track->word_count + 1)};
}

static const char *active_arm(const Track *track, const uint64_t *words)
{
    size_t code = track->word_count;
    while (code > 0 && !words[code - 1]) {
        code--;
    }
    return track->signal->type->variants[code].name;
}

void track_print(TextBuffer *text, const Track *track, const uint64_t *words)
{
    if (track->signal->role == WAVE_ARM) {
        text_append(text, active_arm(track, words));
        return;
    }
    mpz_t value;
    mpz_init(value);
    integer_from_words(value, words, track->signal->type->width);
    type_print_value(text, track->signal->type, value);
    mpz_clear(value);
}
