#include "sim/native/speed/packer.h"

#include <string.h>

enum {
    DEEPEST_ROW = 300,
    MOST_KEYS_IN_LANES = 8,
    NARROWEST_FREE_SHIFT = 32,
};

const uint64_t *word_shapes(Arena *arena, const WordProgram *program, uint32_t depth)
{
    uint64_t *shapes = ARENA_ARRAY(arena, uint64_t, program->words.count);
    for (uint32_t round = 0; round < depth; round++) {
        // Backwards, so that operands still have the last round's shapes.
        for (WordId id = (WordId)program->words.count; id-- > 0;) {
            const Word *word = word_at(program, id);
            uint64_t operands = 0;
            for (uint32_t i = 0; i < word->operand_count; i++) {
                operands += hash_mix(word_commutes(word) ? 1 : i + 1, shapes[word->operands[i]]);
            }
            uint32_t parameter = word->operation == WORD_SIGN_EXTEND ? 0 : word->parameter;
            shapes[id] = hash_mix(hash_mix(hash_mix(1, word->operation), parameter), operands);
        }
    }
    return shapes;
}

static const Word *old_word(const Packer *packer, const Row *row, uint32_t lane)
{
    return word_at(packer->rewrite.from, row->words[lane]);
}

static uint32_t row_width(const Packer *packer, const Row *row)
{
    uint32_t width = 0;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        width = larger(width, old_word(packer, row, lane)->width);
    }
    return width;
}

static bool is_uniform(const Row *row)
{
    return memcmp(row->words, row->words + 1, (row->lanes - 1U) * sizeof *row->words) == 0;
}

static WordId add_vector(Packer *packer, const Row *row, Word word)
{
    word.lanes = row->lanes;
    word.lane_bits = row->lane_bits;
    return word_intern(packer->rewrite.to, word);
}

// Uses all the bits of each lane.
static WordId combine(Packer *packer, const Row *row, WordOperation operation, WordId left,
                      WordId right)
{
    return add_vector(
        packer, row,
        (Word){operation, row->lane_bits, .operands = (WordId[]){left, right}, .operand_count = 2});
}

// From plain words of the new program: one for all the lanes, or one for each.
static WordId pack_plain(Packer *packer, const Row *row, const WordId *words, uint32_t count)
{
    Word pack = {WORD_PACK, .operands = words, .operand_count = 1};
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        const Word *word = word_at(packer->rewrite.to, words[i]);
        pack.width = larger(pack.width, word->width);
        pack.operand_count = words[i] != words[0] ? count : pack.operand_count;
        is_constant = is_constant && word->operation == WORD_CONSTANT;
    }
    pack.parameter = is_constant;
    return add_vector(packer, row, pack);
}

static bool is_seated(const Packer *packer, const Row *row, uint32_t lane)
{
    WordId vector = packer->seats[row->words[lane]].vector;
    return vector != NO_WORD && word_at(packer->rewrite.to, vector)->lanes == row->lanes &&
           word_at(packer->rewrite.to, vector)->lane_bits == row->lane_bits;
}

// Takes each lane from its seat, with a shuffle for each further vector that those are in.
static WordId shuffle_together(Packer *packer, const Row *row, const Seat *seats)
{
    uint64_t positions[MOST_LANES];
    bool is_taken[MOST_LANES];
    bool is_in_order = true;
    WordId result = seats[0].vector;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        is_taken[lane] = seats[lane].vector == result;
        positions[lane] = is_taken[lane] ? seats[lane].lane : lane;
        is_in_order = is_in_order && positions[lane] == lane;
    }
    for (uint32_t next = 0; next < row->lanes || !is_in_order; next++) {
        if (next < row->lanes && is_taken[next]) {
            continue;
        }
        WordId sources[] = {result, next < row->lanes ? seats[next].vector : result};
        for (uint32_t lane = next; lane < row->lanes; lane++) {
            if (seats[lane].vector == sources[1]) {
                is_taken[lane] = true;
                positions[lane] = row->lanes + seats[lane].lane;
            }
        }
        uint32_t table = word_table(packer->rewrite.to, positions, row->lanes);
        result = add_vector(packer, row,
                            (Word){WORD_SHUFFLE, row_width(packer, row), table, .operands = sources,
                                   .operand_count = 2});
        for (uint32_t lane = 0; lane < row->lanes; lane++) {
            positions[lane] = lane;
        }
        is_in_order = true;
    }
    return result;
}

// From the vectors that have the words already, and from plain words for the rest.
static WordId gather(Packer *packer, const Row *row)
{
    WordId plain[MOST_LANES];
    WordId filler = NO_WORD;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        plain[lane] = packer->rewrite.new_word[row->words[lane]];
        filler = is_seated(packer, row, lane) ? filler : plain[lane];
    }
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        plain[lane] = is_seated(packer, row, lane) ? filler : plain[lane];
    }
    WordId rest = filler == NO_WORD ? NO_WORD : pack_plain(packer, row, plain, row->lanes);
    Seat seats[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        seats[lane] =
            is_seated(packer, row, lane) ? packer->seats[row->words[lane]] : (Seat){rest, lane};
    }
    return shuffle_together(packer, row, seats);
}

// Whether one shuffle would give the row.
static bool is_at_hand(const Packer *packer, const Row *row)
{
    WordId first = packer->seats[row->words[0]].vector;
    WordId second = NO_WORD;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        WordId vector = packer->seats[row->words[lane]].vector;
        if (!is_seated(packer, row, lane) ||
            (vector != first && second != NO_WORD && vector != second)) {
            return false;
        }
        second = vector != first ? vector : second;
    }
    return true;
}

static bool works_in_lanes(const Word *word, uint32_t lane_bits)
{
    switch (word->operation) {
    case WORD_MULTIPLY:
        return lane_bits < WORD_BITS;
    case WORD_CASE:
        return word->operand_count - 2 <= MOST_KEYS_IN_LANES;
    case WORD_TABLE:
    case WORD_DIVIDE:
    case WORD_REMAINDER:
    case WORD_SHIFT_LEFT:
    case WORD_SHIFT_RIGHT:
    case WORD_COUNT_ONES:
        return false;
    default:
        return word_is_pure(word);
    }
}

// Processors shift only the wider lanes each by an amount of its own.
static bool shifts_freely(const Word *word, const Row *row)
{
    return (word->operation == WORD_EXTRACT || word->operation == WORD_RAISE) &&
           row->lane_bits >= NARROWEST_FREE_SHIFT;
}

static bool are_alike(const Packer *packer, const Row *row)
{
    const Word *first = old_word(packer, row, 0);
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        const Word *word = old_word(packer, row, lane);
        if (word->operation != first->operation ||
            (word->parameter != first->parameter && !shifts_freely(word, row)) ||
            (word->width != first->width && word->operation == WORD_ROTATE)) {
            return false;
        }
        for (uint32_t i = 0; i < word->operand_count; i++) {
            if (word_at(packer->rewrite.from, word->operands[i])->width > row->lane_bits) {
                return false;
            }
        }
    }
    return works_in_lanes(first, row->lane_bits);
}

static int likeness(const Packer *packer, WordId left, WordId right)
{
    const WordProgram *program = packer->rewrite.from;
    return (left == right) + (packer->shapes[left] == packer->shapes[right]) +
           (word_at(program, left)->operation == word_at(program, right)->operation);
}

// Where the order of operands is free, each lane takes the order that is more like the first's.
static Row operand_row(const Packer *packer, const Row *row, uint32_t position)
{
    Row operands = {.lanes = row->lanes, .lane_bits = row->lane_bits};
    const WordId *model = old_word(packer, row, 0)->operands;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        const Word *word = old_word(packer, row, lane);
        const WordId *own = word->operands;
        bool swaps = word_commutes(word) &&
                     likeness(packer, own[1], model[0]) + likeness(packer, own[0], model[1]) >
                         likeness(packer, own[0], model[0]) + likeness(packer, own[1], model[1]);
        operands.words[lane] = own[swaps ? 1 - position : position];
    }
    return operands;
}

static WordId pack_within(Packer *packer, const Row *row, uint32_t depth);

static WordId pack_operand(Packer *packer, const Row *row, uint32_t position, uint32_t depth)
{
    Row operands = operand_row(packer, row, position);
    return pack_within(packer, &operands, depth + 1);
}

static WordId same_in_all(Packer *packer, const Row *row, uint64_t value)
{
    WordId constant = word_constant(packer->rewrite.to, value);
    return pack_plain(packer, row, &constant, 1);
}

// All ones in the lanes in which the selector has this value.
static WordId mask_for_key(Packer *packer, const Row *row, WordId selector, uint64_t key)
{
    const Word *word = word_at(packer->rewrite.to, selector);
    if (key == 1 && word->operation == WORD_EXTRACT && word->width == 1) {
        WordOperation source = word_at(packer->rewrite.to, word->operands[0])->operation;
        if (source == WORD_EQUAL || source == WORD_LESS) {
            return word->operands[0];
        }
    }
    return key > low_mask(row->lane_bits)
               ? same_in_all(packer, row, 0)
               : combine(packer, row, WORD_EQUAL, selector, same_in_all(packer, row, key));
}

// With one selector for all the lanes it stays a choice, and can become a branch.
static WordId pack_choice(Packer *packer, const Row *row, uint32_t depth)
{
    Word choice = *old_word(packer, row, 0);
    Row selectors = operand_row(packer, row, 0);
    WordId operands[2 + MOST_KEYS_IN_LANES] = {0};
    for (uint32_t i = 1; i < choice.operand_count; i++) {
        operands[i] = pack_operand(packer, row, i, depth);
    }
    choice.width = row_width(packer, row);
    choice.operands = operands;
    if (is_uniform(&selectors)) {
        operands[0] = packer->rewrite.new_word[selectors.words[0]];
        WordId vector = add_vector(packer, row, choice);
        VECTOR_PUSH(packer->rewrite.to->arena, &packer->choices,
                    (PackedChoice){vector, row->words[0]});
        return vector;
    }
    WordId selector = pack_within(packer, &selectors, depth + 1);
    WordId result = operands[1];
    for (uint32_t i = 2; i < choice.operand_count; i++) {
        uint64_t key = choice.operation == WORD_CASE
                           ? packer->rewrite.from->tables.items[choice.parameter].values[i - 2]
                           : 1;
        WordId difference = combine(packer, row, WORD_XOR, result, operands[i]);
        WordId mask = mask_for_key(packer, row, selector, key);
        result = combine(packer, row, WORD_XOR, result,
                         combine(packer, row, WORD_AND, difference, mask));
    }
    return result;
}

// A lane with no sign to extend passes through.
static WordId pack_sign_extension(Packer *packer, const Row *row, uint32_t depth)
{
    WordId signs[MOST_LANES];
    Row narrow = *row;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        const Word *word = old_word(packer, row, lane);
        bool extends = word->operation == WORD_SIGN_EXTEND;
        signs[lane] =
            word_constant(packer->rewrite.to, extends ? UINT64_C(1) << (word->parameter - 1) : 0);
        narrow.words[lane] = extends ? word->operands[0] : row->words[lane];
    }
    WordId sign = pack_plain(packer, row, signs, row->lanes);
    WordId flipped = combine(packer, row, WORD_XOR, pack_within(packer, &narrow, depth + 1), sign);
    return combine(packer, row, WORD_SUBTRACT, flipped, sign);
}

static uint32_t count_lanes(const Packer *packer, const Row *row, WordOperation operation)
{
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        count += old_word(packer, row, lane)->operation == operation;
    }
    return count;
}

// Cuts each lane to the width of its own word.
static WordId cut_lanes(Packer *packer, const Row *row, WordId vector)
{
    WordId masks[MOST_LANES];
    uint32_t narrowest = WORD_BITS;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        uint32_t width = old_word(packer, row, lane)->width;
        masks[lane] = word_constant(packer->rewrite.to, low_mask(width));
        narrowest = smaller(narrowest, width);
    }
    if (word_at(packer->rewrite.to, vector)->width <= narrowest) {
        return vector;
    }
    WordId operands[] = {vector, pack_plain(packer, row, masks, row->lanes)};
    Word cut = {WORD_AND, row_width(packer, row), .operands = operands, .operand_count = 2};
    if (narrowest == cut.width) {
        cut.operation = WORD_EXTRACT;
        cut.operand_count = 1;
    }
    return add_vector(packer, row, cut);
}

// The amounts of an EXTRACT or a RAISE, or NO_WORD if they are all one.
static WordId pack_amounts(Packer *packer, const Row *row)
{
    WordId amounts[MOST_LANES];
    bool differ = false;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        amounts[lane] = word_constant(packer->rewrite.to, old_word(packer, row, lane)->parameter);
        differ = differ || amounts[lane] != amounts[0];
    }
    return differ ? pack_plain(packer, row, amounts, row->lanes) : NO_WORD;
}

static WordId pack_operation(Packer *packer, const Row *row, uint32_t depth)
{
    Word word = *old_word(packer, row, 0);
    if (word_is_choice(&word)) {
        return cut_lanes(packer, row, pack_choice(packer, row, depth));
    }

    WordId operands[2] = {0};
    for (uint32_t i = 0; i < word.operand_count; i++) {
        operands[i] = pack_operand(packer, row, i, depth);
    }
    WordId amounts = pack_amounts(packer, row);
    if (amounts != NO_WORD) {
        WordOperation shift = word.operation == WORD_RAISE ? WORD_SHIFT_LEFT : WORD_SHIFT_RIGHT;
        return cut_lanes(packer, row, combine(packer, row, shift, operands[0], amounts));
    }
    bool compares = word.operation == WORD_EQUAL || word.operation == WORD_LESS;
    word.width = compares ? row->lane_bits : row_width(packer, row);
    word.operands = operands;
    return cut_lanes(packer, row, add_vector(packer, row, word));
}

// Most lanes are alike, as in a chain with ends. The others take the place of a like lane, and are
// then put in from plain words. NO_WORD if the row is not of that kind.
static WordId pack_majority(Packer *packer, const Row *row, uint32_t depth)
{
    uint32_t model = 0;
    while (model < row->lanes &&
           2 * count_lanes(packer, row, old_word(packer, row, model)->operation) <= row->lanes) {
        model++;
    }
    if (model == row->lanes) {
        return NO_WORD;
    }
    Row like = *row;
    for (uint32_t lane = 0; lane < row->lanes; lane++) {
        if (old_word(packer, row, lane)->operation != old_word(packer, row, model)->operation) {
            like.words[lane] = row->words[model];
        }
    }
    if (is_uniform(&like) || !are_alike(packer, &like)) {
        return NO_WORD;
    }
    pack_within(packer, &like, depth + 1);
    return gather(packer, row);
}

// NO_WORD if the row has too little in common.
static WordId work_out_row(Packer *packer, const Row *row, uint32_t depth)
{
    if (depth >= DEEPEST_ROW || packer->rows_left == 0 ||
        (packer->reuses_rows && is_at_hand(packer, row))) {
        return NO_WORD;
    }
    packer->rows_left--;
    if (count_lanes(packer, row, WORD_SIGN_EXTEND) > 0) {
        return cut_lanes(packer, row, pack_sign_extension(packer, row, depth));
    }
    return are_alike(packer, row) ? pack_operation(packer, row, depth)
                                  : pack_majority(packer, row, depth);
}

// State keeps its first seat, from which it is soonest had.
static void seat_row(Packer *packer, const Row *row, WordId vector)
{
    for (uint32_t lane = row->lanes; lane-- > 0;) {
        if (!word_is_leaf(old_word(packer, row, lane))) {
            packer->seats[row->words[lane]] = (Seat){vector, lane};
        }
    }
}

static WordId pack_within(Packer *packer, const Row *row, uint32_t depth)
{
    const WordId *known = table_get(&packer->packed, row, sizeof *row);
    if (known) {
        return *known;
    }
    if (is_uniform(row)) {
        return pack_plain(packer, row, &packer->rewrite.new_word[row->words[0]], 1);
    }
    WordId vector = work_out_row(packer, row, depth);
    if (vector != NO_WORD) {
        seat_row(packer, row, vector);
    } else {
        vector = gather(packer, row);
    }
    Arena *arena = packer->rewrite.to->arena;
    table_put(arena, &packer->packed, row, sizeof *row, arena_copy(arena, &vector, sizeof vector));
    return vector;
}

WordId pack_row(Packer *packer, const Row *row)
{
    return pack_within(packer, row, 0);
}
