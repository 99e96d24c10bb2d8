#include "sim/native/text/step.h"

#include "compiler/base/embedded.h"
#include "sim/native/text/writer.h"

enum {
    // A C compiler's time grows much faster than the length of a function.
    CHUNK_STATEMENTS = 1000,
};

// Where each chunk starts, and then the end. None starts inside a branch.
typedef VECTOR(size_t) ChunkStarts;

static ChunkStarts cut_into_chunks(Arena *arena, const StatementList *statements)
{
    ChunkStarts starts = {0};
    size_t depth = 0;
    for (size_t i = 0; i < statements->count; i++) {
        if (i == 0 || (depth == 0 && i - starts.items[starts.count - 1] >= CHUNK_STATEMENTS)) {
            VECTOR_PUSH(arena, &starts, i);
        }
        depth += statements->items[i].kind == STATEMENT_BRANCH;
        depth -= statements->items[i].kind == STATEMENT_BRANCH_END;
    }
    VECTOR_PUSH(arena, &starts, statements->count);
    return starts;
}

typedef struct {
    const WordProgram *program;
    size_t *chunk_of; // by word
    size_t *spills;
    size_t work_words;
} Spiller;

static void spill_operands(Spiller *spiller, WordId reader, size_t chunk)
{
    const Word *word = word_at(spiller->program, reader);
    for (uint32_t i = 0; i < word->operand_count; i++) {
        WordId id = word->operands[i];
        const Word *operand = word_at(spiller->program, id);
        if (!word_is_leaf(operand) && spiller->chunk_of[id] != chunk && spiller->spills[id] == 0) {
            spiller->spills[id] = spiller->work_words;
            spiller->work_words += operand->operation == WORD_CALL ? 2 * operand->constant : 1;
        }
    }
    spiller->chunk_of[reader] = chunk;
}

static void spill_chunk(Spiller *spiller, const StatementList *statements,
                        const ChunkStarts *starts, size_t chunk)
{
    for (size_t i = starts->items[chunk]; i < starts->items[chunk + 1]; i++) {
        const Statement *statement = &statements->items[i];
        if (statement->kind == STATEMENT_WORD) {
            spill_operands(spiller, statement->word, chunk);
        } else if (statement->kind == STATEMENT_BRANCH_END) {
            for (size_t k = 0; k < statement->branch->choices.count; k++) {
                spill_operands(spiller, statement->branch->choices.items[k], chunk);
            }
        }
    }
}

static bool has_calls(const WordProgram *program, const StatementList *statements)
{
    for (size_t i = 0; i < statements->count; i++) {
        if (word_at(program, statements->items[i].word)->operation == WORD_CALL) {
            return true;
        }
    }
    return false;
}

static void write_declarations(const Writer *writer, const StatementList *statements,
                               StepLinkage linkage)
{
    bool has_stdint = linkage == STEP_PRIVATE;
    TemplateField types[] = {{"UNSIGNED_64", has_stdint ? "uint64_t" : "unsigned long long"},
                             {"SIGNED_64", has_stdint ? "int64_t" : "long long"}};
    template_fill(writer->text, "native/prelude.c", types, COUNT_OF(types));
    write_line(writer, "typedef struct {");
    for (size_t i = 0; i < writer->layout->netlist->memories.count; i++) {
        const MemoryPlace *place = &writer->layout->memories[i];
        write_line(writer, "    u%u cells_%zu[%zu];", 8 * place->word_bytes, i,
                   place->byte_count / place->word_bytes);
    }
    write_line(writer, "    u64 end;\n} Memories;\n");
    if (has_calls(writer->program, statements)) {
        template_fill(writer->text, "native/wide.c", NULL, 0);
    }
    write_tables(writer, statements);
}

static void write_functions(Writer *writer, const StatementList *statements,
                            const ChunkStarts *starts, StepLinkage linkage)
{
    size_t last = starts->count - 2;
    for (size_t chunk = 0; chunk <= last; chunk++) {
        if (chunk < last) {
            write_line(writer, "SEPARATE static void chunk_%zu(TICK_PARAMETERS)\n{", chunk);
        } else {
            write_line(writer, "%s(TICK_PARAMETERS)\n{",
                       linkage == STEP_PRIVATE ? "static int step" : "int boonhw_step");
        }
        writer->depth++;
        write_line(writer, "MAY_BE_UNUSED;");
        for (size_t earlier = 0; chunk == last && earlier < last; earlier++) {
            write_line(writer, "chunk_%zu(TICK_ARGUMENTS);", earlier);
        }
        write_statements(writer, statements->items + starts->items[chunk],
                         starts->items[chunk + 1] - starts->items[chunk]);
        if (chunk == last) {
            write_line(writer, "int changed = 0;");
            write_memory_writes(writer);
            write_line(writer, "return changed;");
        }
        writer->depth--;
        write_line(writer, "}\n");
    }
}

StepSource step_source(Arena *arena, const WordProgram *program, const Layout *layout,
                       StepLinkage linkage)
{
    ScheduleOptions options = {.longest_branch = CHUNK_STATEMENTS, .first_store = NO_WORD};
    StatementList statements = schedule_words(arena, program, &options);
    ChunkStarts starts = cut_into_chunks(arena, &statements);
    Spiller spiller = {program, ARENA_ARRAY(arena, size_t, program->words.count),
                       ARENA_ARRAY(arena, size_t, program->words.count), layout->report_words};
    for (size_t chunk = 0; chunk + 1 < starts.count; chunk++) {
        spill_chunk(&spiller, &statements, &starts, chunk);
    }
    TextBuffer text = {.arena = arena};
    Writer writer = {arena, program, layout, .spills = spiller.spills, .text = &text};
    write_declarations(&writer, &statements, linkage);
    write_functions(&writer, &statements, &starts, linkage);
    return (StepSource){text_of(&text), spiller.work_words, statements.count};
}
