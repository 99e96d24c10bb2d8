// Turns samples into the body of a VCD file.
//
// Signals are sorted by shape so that each shape has a tight loop of its own. The loops write
// whole words past the end of what they keep, into a buffer that always has room for a full tick.
#include "sim/wave/vcd.h"

#include "compiler/base/table.h"
#include "sim/wave/spool.h"
#include "sim/wave/vcd_header.h"

#include <string.h>

enum {
    FLUSH_SIZE = 256 * 1024,
    LINE_OVERHEAD = 80, // beyond a value's digits: its code, and what whole-word copies spill

    // After this many ticks without a change the clock is shown as unknown, so that a design that
    // waits for a day does not fill the disk.
    MOST_QUIET_TICKS = 10000,

    SHORT_WIDTH = 16,
    LABEL_CACHE_BITS = 6,
    UNKNOWN_DIGITS = 256, // in the table of binary digits, after those of each byte
    NO_VALUE = 2,
    NOT_YET_WRITTEN = 3,
};

// The end of a line: perhaps a space, the code, and a newline.
typedef struct {
    char text[7];
    uint8_t length;
} LineEnd;

// A signal of up to 64 bits. `ungated` is 1 if the gate word is to be ignored.
typedef struct {
    uint64_t value;
    LineEnd end;
    uint32_t offset;
    uint32_t gate_offset;
    uint8_t ungated;
    uint8_t state; // a bit's value, or 1 for a word that has one; NO_VALUE; NOT_YET_WRITTEN
} Narrow;

typedef struct {
    uint64_t value;
    uint8_t length; // 0 while the entry is empty
    char text[55];
} CachedLabel;

// A label, or a signal of several words.
typedef struct {
    const Track *track;
    LineEnd end;
    uint8_t state;
    uint64_t *words;
    CachedLabel *cache; // for a label of one word
} General;

// Inputs and observed signals come in separate frames.
typedef struct {
    VECTOR(Narrow) bits;
    VECTOR(Narrow) shorts;
    VECTOR(Narrow) words;
} FrameSignals;

struct VcdWriter {
    Arena *arena;
    Spool *spool;
    size_t tick_size; // the most that one tick writes, long labels aside
    char *buffer;
    char *cursor;
    FrameSignals inputs;
    FrameSignals observed;
    VECTOR(General) wide;
    VECTOR(General) labels;
    TextBuffer printed;
    TextBuffer escaped;

    Timescale scale;
    bool has_started;
    uint64_t tick;       // the last one whose rising edge is written
    uint64_t quiet_from; // the last tick with a change

    // The time of the last edge, and half a tick, as whole units and parts in 2 * clock_hz.
    uint64_t time;
    uint64_t time_parts;
    uint64_t step;
    uint64_t step_parts;

    char binary_digits[UNKNOWN_DIGITS + 1][8];
    char decimal_digits[10000][4];
};

static void flush(VcdWriter *writer)
{
    spool_submit(writer->spool, (size_t)(writer->cursor - writer->buffer));
    writer->buffer = spool_block(writer->spool);
    writer->cursor = writer->buffer;
}

static void flush_if_full(VcdWriter *writer)
{
    if (writer->cursor - writer->buffer >= FLUSH_SIZE) {
        flush(writer);
    }
}

static inline char *put_end(char *cursor, const LineEnd *end)
{
    memcpy(cursor, end, sizeof *end);
    return cursor + end->length;
}

// Writes the lowest `count` bits, from 1 to 64.
static inline char *put_binary(const VcdWriter *writer, char *cursor, uint64_t value,
                               unsigned count)
{
    uint64_t rest = value << (64 - count);
    for (unsigned half = 0; half < count; half += 32, rest <<= 32) {
        memcpy(cursor + half, writer->binary_digits[rest >> 56], 8);
        memcpy(cursor + half + 8, writer->binary_digits[(rest >> 48) & 0xFF], 8);
        memcpy(cursor + half + 16, writer->binary_digits[(rest >> 40) & 0xFF], 8);
        memcpy(cursor + half + 24, writer->binary_digits[(rest >> 32) & 0xFF], 8);
    }
    return cursor + count;
}

// A reader fills in leading zeros by itself.
static inline char *put_top_word(const VcdWriter *writer, char *cursor, uint64_t value)
{
    *cursor = 'b';
    return put_binary(writer, cursor + 1, value, 64 - (unsigned)__builtin_clzll(value | 1));
}

static inline char *put_unknown(char *cursor)
{
    cursor[0] = 'b';
    cursor[1] = 'x';
    return cursor + 2;
}

// Has no branch on the data, since single bits change too irregularly to be predicted.
static char *put_bits(char *cursor, FrameSignals *signals, const uint64_t *frame,
                      const uint64_t *gates)
{
    Narrow *end = signals->bits.items + signals->bits.count;
    for (Narrow *bit = signals->bits.items; bit != end; bit++) {
        uint64_t lacks = ~(gates[bit->gate_offset] | bit->ungated) & 1;
        uint8_t state = (uint8_t)((frame[bit->offset] & ~lacks) | lacks * NO_VALUE);
        size_t length = (bit->end.length + 1U) & -(size_t)(state != bit->state);
        bit->state = state;
        cursor[0] = "01x"[state];
        memcpy(cursor + 1, &bit->end, sizeof bit->end);
        cursor += length;
    }
    return cursor;
}

// Likewise without a branch: every line is written, and only those with a change are kept.
static char *put_shorts(const VcdWriter *writer, char *cursor, FrameSignals *signals,
                        const uint64_t *frame, const uint64_t *gates)
{
    Narrow *end = signals->shorts.items + signals->shorts.count;
    for (Narrow *signal = signals->shorts.items; signal != end; signal++) {
        uint64_t lacks = ~(gates[signal->gate_offset] | signal->ungated) & 1;
        uint64_t value = frame[signal->offset] & (lacks - 1);
        uint64_t marked = value | lacks << SHORT_WIDTH;
        size_t keeps = -(size_t)(marked != signal->value);
        signal->value = marked;
        unsigned count = 64 - (unsigned)__builtin_clzll(value | 1);
        uint64_t digits = value << (SHORT_WIDTH - count);
        size_t length = 1 + count + signal->end.length;
        cursor[0] = 'b';
        memcpy(cursor + 1, writer->binary_digits[digits >> 8 | lacks * UNKNOWN_DIGITS], 8);
        memcpy(cursor + 9, writer->binary_digits[digits & 0xFF], 8);
        memcpy(cursor + 1 + count, &signal->end, sizeof signal->end);
        cursor += length & keeps;
    }
    return cursor;
}

static char *put_words(const VcdWriter *writer, char *cursor, FrameSignals *signals,
                       const uint64_t *frame, const uint64_t *gates)
{
    Narrow *end = signals->words.items + signals->words.count;
    for (Narrow *word = signals->words.items; word != end; word++) {
        uint64_t value = frame[word->offset];
        uint8_t state = (gates[word->gate_offset] | word->ungated) & 1 ? 1 : NO_VALUE;
        if (((value ^ word->value) | (uint64_t)(state ^ word->state)) == 0) {
            continue;
        }
        word->value = value;
        word->state = state;
        cursor = state == NO_VALUE ? put_unknown(cursor) : put_top_word(writer, cursor, value);
        cursor = put_end(cursor, &word->end);
    }
    return cursor;
}

static inline char *put_frame(const VcdWriter *writer, char *cursor, FrameSignals *signals,
                              const uint64_t *frame, const uint64_t *gates)
{
    cursor = put_bits(cursor, signals, frame, gates);
    cursor = put_shorts(writer, cursor, signals, frame, gates);
    return put_words(writer, cursor, signals, frame, gates);
}

// Takes the signal's new value, and says whether it differs.
static inline bool general_update(General *signal, const Sample *sample)
{
    const uint64_t *words = track_words(signal->track, sample);
    uint8_t state = words ? 1 : NO_VALUE;
    uint64_t difference = state ^ signal->state;
    signal->state = state;
    for (size_t index = 0; words && index < signal->track->word_count; index++) {
        difference |= words[index] ^ signal->words[index];
        signal->words[index] = words[index];
    }
    return difference != 0;
}

static char *put_wide(const VcdWriter *writer, char *cursor, const General *signal)
{
    if (signal->state == NO_VALUE) {
        return put_end(put_unknown(cursor), &signal->end);
    }
    size_t index = signal->track->word_count - 1;
    while (index > 0 && signal->words[index] == 0) {
        index--;
    }
    cursor = put_top_word(writer, cursor, signal->words[index]);
    while (index-- > 0) {
        cursor = put_binary(writer, cursor, signal->words[index], 64);
    }
    return put_end(cursor, &signal->end);
}

// A label ends at the first space, so GTKWave reads C's octal escapes in it.
static const TextBuffer *escaped_label(VcdWriter *writer, const General *signal)
{
    text_clear(&writer->printed);
    text_clear(&writer->escaped);
    track_print(&writer->printed, signal->track, signal->words);
    text_append(&writer->escaped, writer->printed.length ? "s" : "s\\040");
    for (const char *letter = text_of(&writer->printed); *letter; letter++) {
        unsigned char byte = (unsigned char)*letter;
        if (byte > ' ' && byte <= '~' && byte != '\\') {
            text_append_bytes(&writer->escaped, letter, 1);
        } else {
            char escape[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                             (char)('0' + byte % 8)};
            text_append_bytes(&writer->escaped, escape, sizeof escape);
        }
    }
    return &writer->escaped;
}

static void put_long_label(VcdWriter *writer, const TextBuffer *text, const LineEnd *end)
{
    for (size_t index = 0; index < text->length; index++) {
        flush_if_full(writer);
        *writer->cursor++ = text->bytes[index];
    }
    writer->cursor = put_end(writer->cursor, end);
}

static void put_label(VcdWriter *writer, const General *signal)
{
    static const CachedLabel unknown = {.length = 2, .text = "sx"};
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const CachedLabel *label = &unknown;
    if (signal->state != NO_VALUE) {
        uint64_t value = signal->words[0];
        CachedLabel *entry = &signal->cache[(value * golden_ratio) >> (64 - LABEL_CACHE_BITS)];
        if (entry->length == 0 || entry->value != value || signal->track->word_count > 1) {
            const TextBuffer *text = escaped_label(writer, signal);
            if (text->length > sizeof entry->text) {
                put_long_label(writer, text, &signal->end);
                return;
            }
            *entry = (CachedLabel){.value = value, .length = (uint8_t)text->length};
            memcpy(entry->text, text->bytes, text->length);
        }
        label = entry;
    }
    memcpy(writer->cursor, label->text, sizeof label->text);
    writer->cursor = put_end(writer->cursor + label->length, &signal->end);
}

// Writes the time and the clock's new level.
static inline void put_edge(VcdWriter *writer, char level)
{
    char digits[48];
    char *const end = digits + 24;
    char *first = end;
    uint64_t rest = writer->time;
    do {
        first -= 4;
        memcpy(first, writer->decimal_digits[rest % 10000], 4);
        rest /= 10000;
    } while (rest);
    while (*first == '0' && first + 1 < end) {
        first++;
    }
    memcpy(end, (char[]){'\n', level, '!', '\n'}, 4);
    *writer->cursor = '#';
    memcpy(writer->cursor + 1, first, 24);
    writer->cursor += end - first + 5;
}

static inline void put_next_edge(VcdWriter *writer, char level)
{
    writer->time_parts += writer->step_parts;
    bool carries = writer->time_parts >= 2 * writer->scale.clock_hz;
    writer->time_parts -= carries ? 2 * writer->scale.clock_hz : 0;
    writer->time += writer->step + carries;
    put_edge(writer, level);
}

static void jump_to_tick(VcdWriter *writer, uint64_t tick)
{
    __uint128_t parts = (__uint128_t)tick * 2 * writer->scale.units_per_second;
    writer->time = timescale_edge(&writer->scale, 2 * tick);
    writer->time_parts = (uint64_t)(parts % (2 * writer->scale.clock_hz));
    writer->tick = tick;
    put_edge(writer, '1');
}

static void run_clock_to(VcdWriter *writer, uint64_t tick)
{
    while (writer->tick < tick && writer->tick - writer->quiet_from < MOST_QUIET_TICKS) {
        put_next_edge(writer, '0');
        put_next_edge(writer, '1');
        writer->tick++;
        flush_if_full(writer);
    }
    if (writer->tick < tick) {
        put_next_edge(writer, 'x');
        jump_to_tick(writer, tick);
    }
}

void vcd_sample(VcdWriter *writer, const Sample *sample)
{
    if (writer->has_started) {
        run_clock_to(writer, sample->tick);
    } else {
        jump_to_tick(writer, sample->tick);
        writer->has_started = true;
    }
    writer->quiet_from = sample->tick;
    char *cursor =
        put_frame(writer, writer->cursor, &writer->inputs, sample->inputs, sample->observed);
    cursor = put_frame(writer, cursor, &writer->observed, sample->observed, sample->observed);
    for (size_t index = 0; index < writer->wide.count; index++) {
        if (general_update(&writer->wide.items[index], sample)) {
            cursor = put_wide(writer, cursor, &writer->wide.items[index]);
        }
    }
    writer->cursor = cursor;
    for (size_t index = 0; index < writer->labels.count; index++) {
        if (general_update(&writer->labels.items[index], sample)) {
            put_label(writer, &writer->labels.items[index]);
        }
    }
    flush_if_full(writer);
}

void vcd_finish(VcdWriter *writer, uint64_t end_tick)
{
    if (writer->has_started) {
        run_clock_to(writer, end_tick - 1);
        put_next_edge(writer, '0');
        put_next_edge(writer, '0');
    }
    flush(writer);
    spool_close(writer->spool);
}

bool vcd_has_failed(const VcdWriter *writer)
{
    return spool_has_failed(writer->spool);
}

void vcd_abandon(VcdWriter *writer)
{
    spool_close(writer->spool);
}

static void add_signal(VcdWriter *writer, const Track *track, VcdCode code)
{
    Arena *arena = writer->arena;
    bool is_bit = track->signal->type->width == 1 && !track_is_label(track);
    const char *line_end = arena_format(arena, "%s%s\n", is_bit ? "" : " ", code.text);
    LineEnd end = {.length = (uint8_t)strlen(line_end)};
    memcpy(end.text, line_end, end.length);

    FrameSignals *signals = track->reads_inputs ? &writer->inputs : &writer->observed;
    Narrow narrow = {.value = UINT64_MAX,
                     .end = end,
                     .offset = (uint32_t)track->offset,
                     .gate_offset = (uint32_t)track->gate_offset,
                     .ungated = !track->is_gated,
                     .state = NOT_YET_WRITTEN};
    General general = {.track = track, .end = end, .state = NOT_YET_WRITTEN};
    if (track_is_label(track)) {
        general.words = ARENA_ARRAY(arena, uint64_t, track->word_count + 1);
        general.cache = ARENA_ARRAY(arena, CachedLabel, 1 << LABEL_CACHE_BITS);
        VECTOR_PUSH(arena, &writer->labels, general);
    } else if (track->word_count > 1) {
        general.words = ARENA_ARRAY(arena, uint64_t, track->word_count);
        VECTOR_PUSH(arena, &writer->wide, general);
    } else if (is_bit) {
        VECTOR_PUSH(arena, &signals->bits, narrow);
    } else if (track->signal->type->width <= SHORT_WIDTH) {
        VECTOR_PUSH(arena, &signals->shorts, narrow);
    } else {
        VECTOR_PUSH(arena, &signals->words, narrow);
    }
}

// Names for one signal share a code, so that it is written once.
static const VcdCode *add_signals(VcdWriter *writer, TrackList tracks)
{
    VcdCode *codes = ARENA_ARRAY(writer->arena, VcdCode, tracks.count);
    Table known = {0};
    size_t code_count = 0;
    writer->tick_size = 4 * LINE_OVERHEAD;
    for (size_t index = 0; index < tracks.count; index++) {
        const Track *track = &tracks.items[index];
        size_t key[] = {track->reads_inputs, track->offset, track->gate_offset};
        const VcdCode *shared = table_get(&known, key, sizeof key);
        codes[index] = shared ? *shared : vcd_code(code_count++);
        if (!shared) {
            table_put(writer->arena, &known, key, sizeof key, &codes[index]);
            add_signal(writer, track, codes[index]);
            writer->tick_size += track->signal->type->width + LINE_OVERHEAD;
        }
    }
    return codes;
}

static void fill_digit_tables(VcdWriter *writer)
{
    for (unsigned value = 0; value < UNKNOWN_DIGITS; value++) {
        for (unsigned place = 0; place < 8; place++) {
            writer->binary_digits[value][7 - place] = (char)('0' + (value >> place & 1));
        }
    }
    writer->binary_digits[UNKNOWN_DIGITS][0] = 'x';
    for (unsigned value = 0; value < COUNT_OF(writer->decimal_digits); value++) {
        for (unsigned place = 0, rest = value; place < 4; place++, rest /= 10) {
            writer->decimal_digits[value][3 - place] = (char)('0' + rest % 10);
        }
    }
}

VcdWriter *vcd_open(const Design *design, TrackList tracks, FILE *stream)
{
    VcdWriter *writer = ARENA_NEW(design->arena, VcdWriter);
    writer->arena = design->arena;
    writer->printed.arena = design->arena;
    writer->escaped.arena = design->arena;
    writer->scale = timescale_for(design->graph->clock_hz);
    writer->step = writer->scale.units_per_second / (2 * writer->scale.clock_hz);
    writer->step_parts = writer->scale.units_per_second % (2 * writer->scale.clock_hz);
    fill_digit_tables(writer);
    vcd_write_header(stream, design, &writer->scale, tracks, add_signals(writer, tracks));
    writer->spool = spool_open(design->arena, stream, FLUSH_SIZE + writer->tick_size);
    if (!writer->spool) {
        return NULL;
    }
    writer->buffer = spool_block(writer->spool);
    writer->cursor = writer->buffer;
    return writer;
}
