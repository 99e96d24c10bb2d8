#include "sim/native/speed/optimize.h"

#include "sim/native/text/burst.h"
#include "sim/native/words/rewrite.h"

static bool is_for_watchers(const Word *word, const Layout *layout)
{
    return word->operation == WORD_STORE &&
           (word->parameter == AREA_FRAME ||
            (word->parameter == AREA_REPORT && word->constant >= layout->first_timer_report));
}

// Leaves unused all that only outputs, probes and messages need.
static const WordProgram *drop_watching(Arena *arena, const WordProgram *program,
                                        const Layout *layout)
{
    Rewrite rewrite = rewrite_start(arena, program);
    for (WordId id = 0; id < program->words.count; id++) {
        if (rewrite.uses[id] > 0 && !is_for_watchers(word_at(program, id), layout)) {
            rewrite.new_word[id] = rewrite_copy(&rewrite, id);
        }
    }
    return rewrite.to;
}

const char *optimized_burst(Arena *arena, const WordProgram *program, const Machine *machine,
                            const uint64_t *inputs)
{
    (void)inputs;
    program = drop_watching(arena, program, machine->layout);
    return burst_source(arena, program, machine->layout, NULL);
}
