#include "sim/stimulus/csv_writer.h"

#include "sim/host/files.h"
#include "sim/values/value_text.h"

#include <inttypes.h>
#include <string.h>

struct StimulusWriter {
    FILE *stream;
    const FrameLayout *inputs;
    uint64_t *latest;
    uint64_t length; // ticks up to and with the last row
    TextBuffer cell;
};

StimulusWriter *stimulus_writer_create(Arena *arena, FILE *stream, const FrameLayout *inputs)
{
    StimulusWriter *writer = ARENA_NEW(arena, StimulusWriter);
    *writer = (StimulusWriter){
        .stream = stream,
        .inputs = inputs,
        .latest = ARENA_ARRAY(arena, uint64_t, inputs->word_count + 1),
        .cell = {.arena = arena},
    };
    fputs("tick", stream);
    for (size_t index = 0; index < inputs->signals.count; index++) {
        fprintf(stream, ",%s", inputs->signals.items[index].name);
    }
    fputc('\n', stream);
    return writer;
}

// A code past the last tag, or bits beside a short payload, would be lost by the tag's name.
static bool name_keeps_bits(Arena *arena, const Type *type, const uint64_t *words)
{
    TextBuffer name = {.arena = arena};
    value_print(&name, type, words);
    uint64_t *again = ARENA_ARRAY(arena, uint64_t, words_for(type->width));
    ValueProblem problem = {0};
    return value_parse(arena, type, text_of(&name), again, &problem) &&
           memcmp(again, words, words_for(type->width) * sizeof(uint64_t)) == 0;
}

static const char *cell_text(StimulusWriter *writer, const Type *type, const uint64_t *words)
{
    Type bits = {.kind = TYPE_BITS, .width = type->width};
    if (type->kind == TYPE_TAGS) {
        Arena *scratch = arena_create();
        type = name_keeps_bits(scratch, type, words) ? type : &bits;
        arena_destroy(scratch);
    }
    text_clear(&writer->cell);
    value_print_cell(&writer->cell, type, words);
    return text_of(&writer->cell);
}

static void write_row(StimulusWriter *writer, uint64_t tick)
{
    fprintf(writer->stream, "%" PRIu64, tick);
    for (size_t index = 0; index < writer->inputs->signals.count; index++) {
        const Signal *input = &writer->inputs->signals.items[index];
        fprintf(writer->stream, ",%s",
                cell_text(writer, input->type, writer->latest + input->offset));
    }
    fputc('\n', writer->stream);
    writer->length = tick + 1;
}

void stimulus_writer_put(StimulusWriter *writer, uint64_t tick, const uint64_t *frame)
{
    size_t size = writer->inputs->word_count * sizeof(uint64_t);
    if (writer->length == 0 || memcmp(writer->latest, frame, size) != 0) {
        memcpy(writer->latest, frame, size);
        write_row(writer, tick);
    }
}

void stimulus_writer_finish(StimulusWriter *writer, uint64_t tick_count)
{
    if (writer->length < tick_count) {
        write_row(writer, tick_count - 1);
    }
}

static bool put_frame(void *writer, uint64_t tick, const uint64_t *frame)
{
    stimulus_writer_put(writer, tick, frame);
    return true;
}

bool stimulus_save(Arena *arena, Stimulus *stimulus, const FrameLayout *inputs, uint64_t tick_count,
                   const char *path, Diagnostics *diagnostics)
{
    OutputFile *file = output_open(arena, path, diagnostics);
    if (file == NULL) {
        return false;
    }
    StimulusWriter *writer = stimulus_writer_create(arena, file->stream, inputs);
    if (!stimulus_visit(stimulus, inputs, tick_count, put_frame, writer)) {
        output_discard(file);
        return false;
    }
    stimulus_writer_finish(writer, tick_count);
    return output_commit(file, diagnostics);
}
