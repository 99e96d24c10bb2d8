#include "sim/native/speed/optimize.h"

#include "sim/native/text/burst.h"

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

const char *optimized_burst(Arena *arena, const WordProgram *program, const Sample *sample)
{
    const Layout *layout = sample->machine->layout;
    program = drop_watching(arena, program, layout);
    program = tabulate_linear_logic(arena, program);
    program = tabulate_narrow_logic(arena, program);
    SampledProgram sampled = use_lanes(arena, sample_habits(arena, program, sample), layout);
    return burst_source(arena, sampled.program, layout, sampled.habits);
}
