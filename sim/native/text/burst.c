#include "sim/native/text/burst.h"

#include "compiler/base/embedded.h"
#include "sim/native/text/writer.h"
#include "sim/native/words/lower.h"

#include <inttypes.h>

enum {
    MOST_UNROLLED_STATEMENTS = 1200,
    FEWEST_MOVES_TO_UNROLL = 4,
};

typedef struct {
    Writer writer;
    StatementList statements;
    VECTOR(const Word *) state_stores;
} Burst;

// With copies of the tick one after another, a value that goes from register to register is
// merely renamed.
static size_t count_copies(const Burst *burst)
{
    const WordProgram *program = burst->writer.program;
    size_t moves = 0;
    for (size_t i = 0; i < burst->state_stores.count; i++) {
        const Word *value = word_at(program, burst->state_stores.items[i]->operands[0]);
        moves += value->operation == WORD_STATE;
    }
    size_t copies = moves < FEWEST_MOVES_TO_UNROLL ? 1 : MOST_BURST_COPIES;
    while (copies > 1 && copies * burst->statements.count > MOST_UNROLLED_STATEMENTS) {
        copies /= 2;
    }
    return copies;
}

static void write_vector_types(const Burst *burst)
{
    const Writer *writer = &burst->writer;
    Table written = {0};
    for (WordId id = 0; id < writer->program->words.count; id++) {
        Word *word = &writer->program->words.items[id];
        const char *type = type_of_word(writer, word);
        if (word->lanes == 0 || table_get_named(&written, type)) {
            continue;
        }
        table_put_named(writer->arena, &written, type, word);
        uint32_t bytes = (uint32_t)word->lanes * word->lane_bits / 8;
        write_line(writer, "typedef __UINT%u_TYPE__ %s __attribute__((vector_size(%u)));",
                   word->lane_bits, type, bytes);
        write_line(writer, "typedef __INT%u_TYPE__ i%s __attribute__((vector_size(%u)));",
                   word->lane_bits, type + 1, bytes);
    }
}

// Copies the state words of a store between the array and their variable.
static void write_transfer(const Writer *writer, const Word *store, bool loads)
{
    uint64_t number = store->constant;
    if (store->lanes == 0 && loads) {
        Word state = {WORD_STATE, .width = writer->layout->state.items[number].width};
        write_line(writer, "%s s%" PRIu64 " = s[%" PRIu64 "];", type_of_word(writer, &state),
                   number, number);
    } else if (store->lanes == 0) {
        write_line(writer, "s[%" PRIu64 "] = s%" PRIu64 ";", number, number);
    } else {
        const WordTable *words = &writer->program->tables.items[number];
        if (loads) {
            write_line(writer, "%s sv%" PRIu64 " = {0};", type_of_word(writer, store), number);
        }
        for (uint32_t lane = 0; lane < words->count; lane++) {
            const char *in_array =
                arena_format(writer->arena, "s[%" PRIu64 "]", words->values[lane]);
            const char *in_lane = arena_format(writer->arena, "sv%" PRIu64 "[%u]", number, lane);
            write_line(writer, "%s = %s;", loads ? in_lane : in_array, loads ? in_array : in_lane);
        }
    }
}

static void write_tick(Burst *burst)
{
    Writer *writer = &burst->writer;
    write_line(writer, "{");
    writer->depth++;
    write_statements(writer, burst->statements.items, burst->statements.count);
    write_memory_writes(writer);
    for (size_t i = 0; i < burst->state_stores.count; i++) {
        const Word *store = burst->state_stores.items[i];
        const char *next = store_target(writer, AREA_NEXT, store->constant, store->lanes > 0);
        write_line(writer, "s%s = %s;", next + 1, next);
    }
    write_line(writer, "in += input_stride;");
    write_line(writer, "left--;");
    writer->depth--;
    write_line(writer, "}");
}

// What has been written since the last call.
static const char *take_text(Writer *writer, int next_depth)
{
    const char *text = arena_copy(writer->arena, text_of(writer->text), writer->text->length);
    text_clear(writer->text);
    writer->depth = next_depth;
    return text;
}

static const char *transfers_text(Burst *burst, bool loads, int next_depth)
{
    for (size_t i = 0; i < burst->state_stores.count; i++) {
        write_transfer(&burst->writer, burst->state_stores.items[i], loads);
    }
    return take_text(&burst->writer, next_depth);
}

const char *burst_source(Arena *arena, const WordProgram *program, const Layout *layout,
                         const Habit *habits)
{
    TextBuffer text = {.arena = arena};
    ScheduleOptions options = {SIZE_MAX, effects_store(program), habits};
    Burst burst = {{arena, program, layout, .has_variables = true, .habits = habits, .text = &text},
                   .statements = schedule_words(arena, program, &options)};
    for (WordId id = 0; id < program->words.count; id++) {
        const Word *word = word_at(program, id);
        if (word->operation == WORD_STORE && word->parameter == AREA_NEXT) {
            VECTOR_PUSH(arena, &burst.state_stores, word);
        }
    }
    write_vector_types(&burst);
    write_tables(&burst.writer, &burst.statements);
    const char *declarations = take_text(&burst.writer, 1);
    const char *loads = transfers_text(&burst, true, 1);
    const char *saves = transfers_text(&burst, false, 2);
    size_t copies = count_copies(&burst);
    for (size_t i = 0; i < copies; i++) {
        write_tick(&burst);
    }
    TemplateField fields[] = {{"DECLARATIONS", declarations},
                              {"LOADS", loads},
                              {"SAVES", saves},
                              {"COPIES", arena_format(arena, "%zu", copies)},
                              {"TICKS", take_text(&burst.writer, 0)}};
    template_fill(&text, "native/burst.c", fields, COUNT_OF(fields));
    return text_of(&text);
}
