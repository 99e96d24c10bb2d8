// Interprets a program in a few windows of ticks. Wide arithmetic is left out: it gives zero.
#include "sim/native/speed/trace.h"

enum {
    WINDOWS = 8,
    MOST_EVALUATIONS = 12000000, // of words, in the windows; as many again between them, times:
    GAP_FACTOR = 12,
    LONGEST_GAP = 12347,

    HISTORY_BITS_PER_OUTCOME = 4,
    GUESS_TABLE_BITS = 20,
    UNTRACED = TRACED_TICKS,
};

static const uint64_t HASH_FACTOR = 0x9E3779B97F4A7C15;

typedef struct {
    const WordProgram *program;
    Sample *sample;
    Machine machine;
    uint64_t ticks_run;
    uint64_t *report;
    uint64_t *values;
    bool *is_needed;
    Predictor *predictors;
    WordTrace *words;
} Sampler;

bool predictor_is_surprised(Predictor *predictor, uint32_t outcome)
{
    uint64_t situation = (predictor->history * HASH_FACTOR + predictor->branch) * HASH_FACTOR;
    uint8_t *guess = &predictor->guesses[situation >> (WORD_BITS - predictor->table_bits)];
    bool is_wrong = *guess != (uint8_t)outcome;
    *guess = (uint8_t)outcome;
    predictor->history = predictor->history << HISTORY_BITS_PER_OUTCOME ^ outcome;
    return is_wrong;
}

static uint64_t load(const Sampler *sampler, const Word *word)
{
    const Layout *layout = sampler->machine.layout;
    uint64_t address = sampler->values[word->operands[0]];
    size_t index = address * layout->memories[word->parameter].cell_words + word->constant;
    return address < layout->netlist->memories.items[word->parameter].size
               ? machine_read(&sampler->machine, word->parameter, index)
               : 0;
}

static uint64_t evaluate(const Sampler *sampler, WordId id, const uint64_t *inputs)
{
    const Word *word = word_at(sampler->program, id);
    switch (word->operation) {
    case WORD_CONSTANT:
        return word->constant;
    case WORD_INPUT:
        return inputs[word->constant];
    case WORD_STATE:
        return sampler->machine.state[word->constant];
    case WORD_LOAD:
        return load(sampler, word);
    case WORD_STORE: {
        uint64_t *area =
            word->parameter == AREA_NEXT ? sampler->machine.other_state : sampler->report;
        area[word->constant] = sampler->values[word->operands[0]];
        return 0;
    }
    default:
        return word_is_pure(word) ? word_evaluate_among(sampler->program, id, sampler->values) : 0;
    }
}

static void end_tick(Sampler *sampler)
{
    Machine *machine = &sampler->machine;
    const Netlist *netlist = machine->layout->netlist;
    for (size_t memory = 0; memory < netlist->memories.count; memory++) {
        const MemoryPlace *place = &machine->layout->memories[memory];
        for (size_t i = 0; i < netlist->memories.items[memory].writes.count; i++) {
            const uint64_t *write = sampler->report + layout_write_report(place, i);
            for (size_t k = 0; write[WRITE_ENABLE] && k < place->cell_words; k++) {
                machine_write(machine, memory, write[WRITE_ADDRESS] * place->cell_words + k,
                              write[WRITE_DATA + k]);
            }
        }
    }
    machine_advance(machine);
}

// The predictor sees a choice only in ticks that need it, as it would be in a branch in the others.
static void trace_choice(Sampler *sampler, WordId id, uint32_t tick)
{
    const Word *word = word_at(sampler->program, id);
    uint32_t operand =
        word_chosen_operand(sampler->program, word, sampler->values[word->operands[0]]);
    if (tick != UNTRACED) {
        tick_set_add(&sampler->words[id].chosen[operand], tick);
    }
    if (!sampler->is_needed[id]) {
        return;
    }
    sampler->is_needed[word->operands[0]] = true;
    sampler->is_needed[word->operands[operand]] = true;
    if (predictor_is_surprised(&sampler->predictors[id], operand) && tick != UNTRACED) {
        tick_set_add(sampler->words[id].surprising, tick);
    }
}

static const uint64_t *take_inputs(Sampler *sampler)
{
    const Sample *sample = sampler->sample;
    return sample->inputs + sampler->ticks_run++ % sample->input_count * sample->input_stride;
}

static void interpret_tick(Sampler *sampler, uint32_t tick)
{
    const uint64_t *inputs = take_inputs(sampler);
    WordId count = (WordId)sampler->program->words.count;
    for (WordId id = 0; id < count; id++) {
        sampler->values[id] = evaluate(sampler, id, inputs);
    }
    for (WordId id = count; id-- > 0;) {
        const Word *word = word_at(sampler->program, id);
        if (sampler->words[id].values && tick != UNTRACED) {
            sampler->words[id].values[tick] = (uint8_t)sampler->values[id];
        }
        if (word_is_choice(word)) {
            trace_choice(sampler, id, tick);
        } else if (sampler->is_needed[id] || word->operation == WORD_STORE) {
            for (uint32_t i = 0; i < word->operand_count; i++) {
                sampler->is_needed[word->operands[i]] = true;
            }
        }
        sampler->is_needed[id] = false;
    }
    end_tick(sampler);
}

static void skip_ticks(Sampler *sampler, uint32_t count)
{
    const Sample *sample = sampler->sample;
    Machine *machine = &sampler->machine;
    for (uint32_t i = 0; sample->step && i < count; i++) {
        sample->step(machine->state, machine->other_state, machine->memories, take_inputs(sampler),
                     sample->frame, sample->work);
        machine_advance(machine);
    }
}

static Sampler start_sampler(Arena *arena, const WordProgram *program, Sample *sample)
{
    size_t count = program->words.count;
    Sampler sampler = {program,
                       sample,
                       sample->machine,
                       .report = ARENA_ARRAY(arena, uint64_t, sample->machine.layout->report_words),
                       .values = ARENA_ARRAY(arena, uint64_t, count),
                       .is_needed = ARENA_ARRAY(arena, bool, count),
                       .predictors = ARENA_ARRAY(arena, Predictor, count),
                       .words = ARENA_ARRAY(arena, WordTrace, count)};
    uint8_t *guesses = ARENA_ARRAY(arena, uint8_t, 1U << GUESS_TABLE_BITS);
    for (WordId id = 0; id < count; id++) {
        const Word *word = word_at(program, id);
        if (word->width <= TRACED_BITS) {
            sampler.words[id].values = ARENA_ARRAY(arena, uint8_t, TRACED_TICKS);
        }
        if (word_is_choice(word)) {
            sampler.predictors[id] = (Predictor){guesses, GUESS_TABLE_BITS, .branch = id};
            sampler.words[id].chosen = ARENA_ARRAY(arena, TickSet, word->operand_count);
            sampler.words[id].surprising = ARENA_NEW(arena, TickSet);
        }
    }
    return sampler;
}

const Trace *trace_program(Arena *arena, const WordProgram *program, Sample *sample)
{
    Sampler sampler = start_sampler(arena, program, sample);
    Trace *trace = ARENA_NEW(arena, Trace);
    trace->words = sampler.words;
    uint32_t affordable = MOST_EVALUATIONS / WINDOWS / larger((uint32_t)program->words.count, 1);
    uint32_t length = smaller(TRACED_TICKS / WINDOWS, affordable / 2);
    for (uint32_t window = 0; window < WINDOWS && !sample->is_cancelled; window++) {
        // As many ticks first only teach the predictor.
        for (uint32_t i = 0; i < length; i++) {
            interpret_tick(&sampler, UNTRACED);
        }
        for (uint32_t tick = window * length; tick < (window + 1) * length; tick++) {
            interpret_tick(&sampler, tick);
            tick_set_add(&trace->ticks, tick);
        }
        skip_ticks(&sampler, smaller(LONGEST_GAP, GAP_FACTOR * affordable));
    }
    return trace;
}
