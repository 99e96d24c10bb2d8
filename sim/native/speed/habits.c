// Samples which way each choice goes, and how often a branch predictor would be wrong about it.
// The result only guides the schedule, so wide arithmetic is left out: its results read as zero.
#include "sim/native/speed/passes.h"

enum {
    MOST_TICKS = 8192,
    MOST_EVALUATIONS = 6000000,

    // A guess is what the choice did when its last few outcomes were as they are now.
    HISTORY_BITS_PER_OUTCOME = 4,
    GUESS_TABLE_BITS = 20,
};

static const uint64_t HASH_FACTOR = 0x9E3779B97F4A7C15;

typedef struct {
    float *taken; // by operand
    uint32_t total;
    uint32_t wrong_guesses;
    uint64_t history;
} Tally;

typedef struct {
    const WordProgram *program;
    Machine machine;
    uint64_t *report;
    uint64_t *values;
    bool *is_needed;
    Tally *tallies;
    uint8_t *guesses;
} Sampler;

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

static void tally_choice(Sampler *sampler, WordId id, uint32_t operand, bool counts)
{
    Tally *tally = &sampler->tallies[id];
    uint64_t situation = (tally->history * HASH_FACTOR + id) * HASH_FACTOR;
    uint8_t *guess = &sampler->guesses[situation >> (WORD_BITS - GUESS_TABLE_BITS)];
    if (counts) {
        tally->taken[operand]++;
        tally->total++;
        tally->wrong_guesses += *guess != (uint8_t)operand;
    }
    *guess = (uint8_t)operand;
    tally->history = tally->history << HISTORY_BITS_PER_OUTCOME ^ operand;
}

// A choice counts only in ticks that need it, as it would be in a branch in the others.
static void tally_tick(Sampler *sampler, bool counts)
{
    for (WordId id = (WordId)sampler->program->words.count; id-- > 0;) {
        const Word *word = word_at(sampler->program, id);
        if (!sampler->is_needed[id] && word->operation != WORD_STORE) {
            continue;
        }
        sampler->is_needed[id] = false;
        if (word_is_choice(word)) {
            uint32_t operand =
                word_chosen_operand(sampler->program, word, sampler->values[word->operands[0]]);
            tally_choice(sampler, id, operand, counts);
            sampler->is_needed[word->operands[0]] = true;
            sampler->is_needed[word->operands[operand]] = true;
            continue;
        }
        for (uint32_t i = 0; i < word->operand_count; i++) {
            sampler->is_needed[word->operands[i]] = true;
        }
    }
}

static Habit habit_of(const Tally *tally, uint32_t operand_count)
{
    if (tally->total == 0) {
        return (Habit){0};
    }
    float surprises = (float)tally->wrong_guesses / (float)tally->total;
    for (uint32_t i = 1; i < operand_count; i++) {
        tally->taken[i] /= (float)tally->total;
        if (1 - tally->taken[i] < surprises) {
            surprises = 1 - tally->taken[i];
        }
    }
    return (Habit){tally->taken, surprises};
}

SampledProgram sample_habits(Arena *arena, const WordProgram *program, const Sample *sample)
{
    const Layout *layout = sample->machine->layout;
    uint32_t count = (uint32_t)program->words.count;
    Sampler sampler = {program,
                       machine_create(arena, layout),
                       ARENA_ARRAY(arena, uint64_t, layout->report_words),
                       ARENA_ARRAY(arena, uint64_t, count),
                       ARENA_ARRAY(arena, bool, count),
                       ARENA_ARRAY(arena, Tally, count),
                       ARENA_ARRAY(arena, uint8_t, 1U << GUESS_TABLE_BITS)};
    machine_copy(&sampler.machine, sample->machine);
    for (WordId id = 0; id < count; id++) {
        sampler.tallies[id].taken = ARENA_ARRAY(arena, float, word_at(program, id)->operand_count);
    }
    uint32_t ticks = smaller(MOST_TICKS, MOST_EVALUATIONS / larger(count, 1));
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const uint64_t *inputs = sample->inputs + tick % sample->input_count * sample->input_stride;
        for (WordId id = 0; id < count; id++) {
            sampler.values[id] = evaluate(&sampler, id, inputs);
        }
        // The first half only teaches the predictor.
        tally_tick(&sampler, tick >= ticks / 2);
        end_tick(&sampler);
    }
    Habit *habits = ARENA_ARRAY(arena, Habit, count);
    for (WordId id = 0; id < count; id++) {
        habits[id] = habit_of(&sampler.tallies[id], word_at(program, id)->operand_count);
    }
    return (SampledProgram){program, habits};
}
