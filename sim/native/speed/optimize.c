#include "sim/native/speed/optimize.h"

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
    WordRewrite rewrite = word_rewrite_start(arena, program);
    for (WordId id = 0; id < program->words.count; id++) {
        if (rewrite.uses[id] > 0 && !is_for_watchers(word_at(program, id), layout)) {
            rewrite.new_word[id] = word_rewrite_copy(&rewrite, id);
        }
    }
    return rewrite.to;
}

SampledProgram optimize_words(Arena *arena, const WordProgram *program, Sample *sample)
{
    const Layout *layout = sample->machine.layout;
    program = drop_watching(arena, program, layout);
    program = tabulate_linear_logic(arena, program);
    program = tabulate_narrow_logic(arena, program);
    TracedProgram traced = traced_program(arena, program, trace_program(arena, program, sample));
    SampledProgram sampled = {program, traced_habits(arena, &traced)};
    if (sample->is_cancelled) {
        return sampled;
    }
    sampled = use_lanes(arena, sampled, sample);
    return sampled.program != program ? sampled : specialize(arena, &traced, &sample->is_cancelled);
}
