// Sorts state words into families by their registers' names, which a List/map makes alike but for
// their numbers, and keeps each family in vectors. Which families gain by that is settled by
// costing the whole program.
#include "sim/native/speed/packer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONG_VECTOR_BITS = 256,
    SHORT_VECTOR_BITS = 128,
    NARROWEST_LANE = 8,
    SMALLEST_FAMILY = 4,
    MOST_FAMILIES = 12,
    NARROWEST_PART = 32,
    OPERAND_SHAPE_DEPTH = 6,

    // In processor cycles.
    LONG_SHUFFLE_DELAY = 7,
    TRANSFER_DELAY = 5, // between a vector and a plain word
    MULTIPLY_DELAY = 4,

    COST_PER_CYCLE = 4,
};

// Vectors must beat plain words by this much, as moving values in and out of them is slow.
static const float WORTHWHILE_SHARE = 0.9F;

typedef struct {
    WordList stores;
    uint32_t lane_bits; // zero to leave it in plain words
} Family;

typedef struct {
    uint32_t vector_bits;
    bool reuses_rows;
} Style;

static const Style STYLES[] = {
    {LONG_VECTOR_BITS, true}, {LONG_VECTOR_BITS, false}, {SHORT_VECTOR_BITS, true}};

typedef struct {
    SampledProgram sampled;
    const Layout *layout;
    const uint64_t *shapes;
    VECTOR(Family *) families;
    Style style;
} Lanes;

// Some of a family, to be one vector.
typedef struct {
    const WordId *stores;
    uint32_t count;
    uint16_t lanes;
    uint16_t lane_bits;
    uint32_t table; // of its state words
} Bank;

typedef VECTOR(Bank) BankList;

static uint32_t lane_bits_for(uint32_t width)
{
    uint32_t bits = NARROWEST_LANE;
    while (bits < width) {
        bits *= 2;
    }
    return bits;
}

static const char *family_name(Arena *arena, const Register *owner)
{
    TextBuffer name = {.arena = arena};
    for (const char *at = owner->name ? owner->name : ""; *at; at++) {
        text_append_bytes(&name, at, isdigit((unsigned char)*at) ? 0 : 1);
    }
    return text_of(&name);
}

static WordOperation operation_stored(const WordProgram *program, WordId store)
{
    return word_at(program, word_at(program, store)->operands[0])->operation;
}

// The ends of a chain are often unlike the rest. As lanes they would put a trip through plain words
// in the way of every tick.
static void drop_odd_members(const WordProgram *program, Family *family)
{
    size_t counts[WORD_LANE + 1] = {0};
    WordOperation usual = WORD_CONSTANT;
    for (size_t i = 0; i < family->stores.count; i++) {
        WordOperation operation = operation_stored(program, family->stores.items[i]);
        usual = ++counts[operation] > counts[usual] ? operation : usual;
    }
    size_t kept = 0;
    for (size_t i = 0; i < family->stores.count; i++) {
        if (operation_stored(program, family->stores.items[i]) == usual) {
            family->stores.items[kept++] = family->stores.items[i];
        }
    }
    family->stores.count = kept;
}

static const StateWord *state_stored(const Lanes *lanes, WordId store)
{
    return &lanes->layout->state.items[word_at(lanes->sampled.program, store)->constant];
}

// In the order of their list, so that neighbours there are neighbours in a vector.
static int compare_members(const void *left, const void *right, void *lanes)
{
    const StateWord *one = state_stored(lanes, *(const WordId *)left);
    const StateWord *other = state_stored(lanes, *(const WordId *)right);
    int order = one->owner->name && other->owner->name
                    ? strverscmp(one->owner->name, other->owner->name)
                    : 0;
    return order != 0 ? order : (one > other) - (one < other);
}

static void find_families(Arena *arena, Lanes *lanes)
{
    const WordProgram *program = lanes->sampled.program;
    Table by_name = {0};
    for (WordId id = 0; id < program->words.count; id++) {
        const Word *store = word_at(program, id);
        if (store->operation != WORD_STORE || store->parameter != AREA_NEXT) {
            continue;
        }
        const StateWord *state = state_stored(lanes, id);
        const char *name = family_name(arena, state->owner);
        Family *family = table_get_named(&by_name, name);
        if (!family) {
            family = ARENA_NEW(arena, Family);
            table_put_named(arena, &by_name, name, family);
        }
        family->lane_bits = larger(family->lane_bits, lane_bits_for(state->width));
        VECTOR_PUSH(arena, &family->stores, id);
        if (family->stores.count == SMALLEST_FAMILY && lanes->families.count < MOST_FAMILIES) {
            VECTOR_PUSH(arena, &lanes->families, family);
        }
    }
    for (size_t i = 0; i < lanes->families.count; i++) {
        Family *family = lanes->families.items[i];
        drop_odd_members(program, family);
        qsort_r(family->stores.items, family->stores.count, sizeof(WordId), compare_members, lanes);
    }
}

static void add_banks(const Lanes *lanes, WordProgram *to, const Family *family, BankList *banks)
{
    uint32_t total = (uint32_t)family->stores.count;
    uint32_t lane_count = lanes->style.vector_bits / family->lane_bits;
    if (total * family->lane_bits <= SHORT_VECTOR_BITS) {
        lane_count = SHORT_VECTOR_BITS / family->lane_bits;
    }
    for (uint32_t first = 0; first < total; first += lane_count) {
        Bank bank = {family->stores.items + first, smaller(lane_count, total - first),
                     (uint16_t)lane_count, .lane_bits = (uint16_t)family->lane_bits};
        uint64_t state_words[MOST_LANES];
        for (uint32_t lane = 0; lane < bank.count; lane++) {
            state_words[lane] = word_at(lanes->sampled.program, bank.stores[lane])->constant;
        }
        bank.table = word_table(to, state_words, bank.count);
        VECTOR_PUSH(to->arena, banks, bank);
    }
}

// By state word. Spare lanes of a vector of state are never read.
static Seat *seat_state(const Lanes *lanes, WordProgram *to, const BankList *banks)
{
    Seat *seats = ARENA_ARRAY(to->arena, Seat, lanes->layout->state.count);
    for (size_t i = 0; i < lanes->layout->state.count; i++) {
        seats[i].vector = NO_WORD;
    }
    for (size_t i = 0; i < banks->count; i++) {
        const Bank *bank = &banks->items[i];
        const uint64_t *state_words = to->tables.items[bank->table].values;
        Word state = {WORD_STATE, .constant = bank->table, .lanes = bank->lanes,
                      .lane_bits = bank->lane_bits};
        for (uint32_t lane = 0; lane < bank->count; lane++) {
            state.width = larger(state.width, lanes->layout->state.items[state_words[lane]].width);
        }
        for (uint32_t lane = 0; lane < bank->count; lane++) {
            seats[state_words[lane]] = (Seat){word_intern(to, state), lane};
        }
    }
    return seats;
}

// Narrow lanes leave the vector several at a time.
static WordId read_lane(WordProgram *program, Seat seat, uint32_t width)
{
    uint32_t lane_bits = word_at(program, seat.vector)->lane_bits;
    uint32_t part_bits = larger(lane_bits, NARROWEST_PART);
    uint32_t low = seat.lane * lane_bits % part_bits;
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) {
        low = part_bits - lane_bits - low;
    }
    WordId part =
        word_unary(program, WORD_LANE, part_bits, seat.vector, seat.lane * lane_bits / part_bits);
    return word_unary(program, WORD_EXTRACT, width, part, low);
}

// Copies the program but for the banks' stores, reading their state from its lanes.
static void copy_plain_words(Packer *packer, const Seat *state_seats)
{
    const WordRewrite *rewrite = &packer->rewrite;
    for (WordId id = 0; id < rewrite->from->words.count; id++) {
        const Word *word = word_at(rewrite->from, id);
        bool is_state = word->operation == WORD_STATE ||
                        (word->operation == WORD_STORE && word->parameter == AREA_NEXT);
        Seat seat = is_state ? state_seats[word->constant] : (Seat){NO_WORD, 0};
        packer->seats[id] = seat;
        if (rewrite->uses[id] > 0 && seat.vector == NO_WORD) {
            rewrite->new_word[id] = word_rewrite_copy(rewrite, id);
        } else if (rewrite->uses[id] > 0 && word->operation == WORD_STATE) {
            rewrite->new_word[id] = read_lane(rewrite->to, seat, word->width);
        }
    }
}

static void store_bank(Packer *packer, const Bank *bank)
{
    Row row = {.lanes = bank->lanes, .lane_bits = bank->lane_bits};
    for (uint32_t lane = 0; lane < bank->lanes; lane++) {
        WordId store = bank->stores[smaller(lane, bank->count - 1)];
        row.words[lane] = word_at(packer->rewrite.from, store)->operands[0];
    }
    WordId vector = pack_row(packer, &row);
    word_intern(packer->rewrite.to, (Word){WORD_STORE, bank->lane_bits, AREA_NEXT, bank->table,
                                           &vector, 1, bank->lanes, .lane_bits = bank->lane_bits});
}

static const Habit *carry_habits(Arena *arena, const Packer *packer, const Habit *old)
{
    const WordRewrite *rewrite = &packer->rewrite;
    Habit *habits = ARENA_ARRAY(arena, Habit, rewrite->to->words.count);
    for (WordId id = 0; id < rewrite->from->words.count; id++) {
        const Word *word = word_at(rewrite->from, id);
        if (old[id].shares &&
            word_at(rewrite->to, rewrite->new_word[id])->operand_count == word->operand_count) {
            habits[rewrite->new_word[id]] = old[id];
        }
    }
    for (size_t i = 0; i < packer->choices.count; i++) {
        habits[packer->choices.items[i].vector] = old[packer->choices.items[i].like];
    }
    return habits;
}

static SampledProgram build(Arena *arena, const Lanes *lanes)
{
    size_t count = lanes->sampled.program->words.count;
    Packer packer = {word_rewrite_start(arena, lanes->sampled.program), lanes->shapes,
                     ARENA_ARRAY(arena, Seat, count), .rows_left = count,
                     .reuses_rows = lanes->style.reuses_rows};
    BankList banks = {0};
    for (size_t i = 0; i < lanes->families.count; i++) {
        if (lanes->families.items[i]->lane_bits > 0) {
            add_banks(lanes, packer.rewrite.to, lanes->families.items[i], &banks);
        }
    }
    copy_plain_words(&packer, seat_state(lanes, packer.rewrite.to, &banks));
    for (size_t i = 0; i < banks.count; i++) {
        store_bank(&packer, &banks.items[i]);
    }
    return (SampledProgram){packer.rewrite.to, carry_habits(arena, &packer, lanes->sampled.habits)};
}

static uint32_t delay_of(const Word *word)
{
    switch (word->operation) {
    case WORD_SHUFFLE:
        return word->lanes * word->lane_bits > SHORT_VECTOR_BITS ? LONG_SHUFFLE_DELAY : 1;
    case WORD_PACK:
    case WORD_LANE:
        return TRANSFER_DELAY;
    case WORD_ROTATE:
        return 2;
    case WORD_MULTIPLY:
        return MULTIPLY_DELAY;
    default:
        return word_cost(word);
    }
}

// From a vector of state to the next. With few instructions, this is what a tick waits for.
static uint32_t longest_delay(Arena *arena, const WordProgram *program)
{
    uint32_t *delays = ARENA_ARRAY(arena, uint32_t, program->words.count); // zero: not on the way
    uint32_t longest = 0;
    for (WordId id = 0; id < program->words.count; id++) {
        const Word *word = word_at(program, id);
        uint32_t start = word->operation == WORD_STATE && word->lanes > 0;
        for (uint32_t i = 0; i < word->operand_count; i++) {
            start = larger(start, delays[word->operands[i]]);
        }
        delays[id] = start > 0 ? start + delay_of(word) : 0;
        if (word->operation == WORD_STORE && word->lanes > 0) {
            longest = larger(longest, delays[id]);
        }
    }
    return longest;
}

static float cost_as_planned(const Lanes *lanes)
{
    Arena *trial = arena_create();
    SampledProgram built = build(trial, lanes);
    float cost = schedule_cost(trial, built.program, built.habits);
    float wait = (float)(COST_PER_CYCLE * longest_delay(trial, built.program));
    arena_destroy(trial);
    return fmaxf(cost, wait);
}

static float choose_style(Lanes *lanes)
{
    float cost = INFINITY;
    Style best = STYLES[0];
    for (size_t i = 0; i < COUNT_OF(STYLES); i++) {
        lanes->style = STYLES[i];
        float tried = cost_as_planned(lanes);
        if (tried < cost) {
            cost = tried;
            best = STYLES[i];
        }
    }
    lanes->style = best;
    return cost;
}

// Tries the family in wider lanes, which have room for wider logic, and in none.
static float improve_family(const Lanes *lanes, Family *family, float cost)
{
    uint32_t best = family->lane_bits;
    uint32_t options[] = {2 * best, 4 * best, 0};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        family->lane_bits = options[i];
        float tried = options[i] <= WORD_BITS ? cost_as_planned(lanes) : cost;
        if (tried < cost) {
            cost = tried;
            best = options[i];
        }
    }
    family->lane_bits = best;
    return cost;
}

SampledProgram use_lanes(Arena *arena, SampledProgram sampled, const Sample *sample)
{
    Lanes lanes = {sampled, sample->machine.layout,
                   .shapes = word_shapes(arena, sampled.program, OPERAND_SHAPE_DEPTH)};
    find_families(arena, &lanes);
    float cost = choose_style(&lanes);
    for (size_t i = 0; i < lanes.families.count && !sample->is_cancelled; i++) {
        cost = improve_family(&lanes, lanes.families.items[i], cost);
    }
    bool gains = cost < WORTHWHILE_SHARE * schedule_cost(arena, sampled.program, sampled.habits);
    return gains ? build(arena, &lanes) : sampled;
}
