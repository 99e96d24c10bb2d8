// A word program: one tick of a design as operations on values that fit a machine word.
//
// A word is an unsigned value of `width` bits. An operation reads its operands as 64-bit numbers,
// whatever their widths, and its result is cut to its own width. Every operation is total.
#pragma once

#include "compiler/base/table.h"
#include "compiler/base/vector.h"
#include "compiler/base/word.h"

#include <stdbool.h>
#include <stdint.h>

// An index into WordProgram.words. An operand's is always lower than its reader's.
typedef uint32_t WordId;
#define NO_WORD UINT32_MAX
typedef VECTOR(WordId) WordList;

typedef enum {
    WORD_CONSTANT,
    WORD_INPUT, // word `constant` of the input frame
    WORD_STATE, // word `constant` of the state
    WORD_LOAD,  // (address): word `constant` of a cell of memory `parameter`; zero out of range
    WORD_TABLE, // (index), which in any tick is within table `parameter`

    WORD_AND,
    WORD_OR,
    WORD_XOR,
    WORD_ADD,
    WORD_SUBTRACT,
    WORD_MULTIPLY,
    WORD_DIVIDE,      // x / 0 is all ones
    WORD_REMAINDER,   // x % 0 is x
    WORD_SHIFT_LEFT,  // (x, any amount)
    WORD_SHIFT_RIGHT, // (x, any amount)
    WORD_EQUAL,
    WORD_LESS,

    WORD_EXTRACT,     // (x) shifted right by `parameter`
    WORD_RAISE,       // (x) shifted left by `parameter`
    WORD_ROTATE,      // (x) left by `parameter`, within the width
    WORD_SIGN_EXTEND, // (x) from `parameter` bits
    WORD_COUNT_ONES,  // (x)

    WORD_SELECT, // (condition, if zero, if one)
    WORD_CASE,   // (selector, otherwise, values...): table `parameter` has a key for each value

    WORD_CALL,   // (words of x, words of y): the WideRoutine `parameter`, on `constant` words
    WORD_RESULT, // (call): word `constant` of its result
    WORD_STORE,  // (x) into word `constant` of the StoreArea `parameter`. What a program is for

    // Only in a program with lanes, where the operations above also work lane by lane.
    WORD_PACK,    // (a word for each lane, or one for all); `parameter` says all are constant
    WORD_SHUFFLE, // (x, y): table `parameter` has a position among their lanes for each lane
    WORD_LANE,    // (x): its lane `parameter`, were its lanes as wide as this word: 32 or 64 bits
} WordOperation;

typedef enum {
    WIDE_MULTIPLY,
    WIDE_DIVIDE,
    WIDE_REMAINDER,
    WIDE_SHIFT_LEFT, // y is one word
    WIDE_SHIFT_RIGHT,
} WideRoutine;

typedef enum {
    AREA_NEXT, // the state for the next tick
    AREA_FRAME,
    AREA_REPORT,
} StoreArea;

typedef struct {
    WordOperation operation;
    uint32_t width;
    uint32_t parameter;
    uint64_t constant;
    const WordId *operands;
    uint32_t operand_count;

    // Zero for a plain word; otherwise it is a vector of `lanes` values of `lane_bits` each.
    // A vector STATE or STORE has its state words in the table numbered `constant`, and a vector
    // EQUAL or LESS gives all ones for true. A selector is always plain, and a
    // vector is shifted by less than its lanes' width.
    uint16_t lanes;
    uint16_t lane_bits;

    uint32_t version; // keeps apart equal words that belong in different branches
} Word;

typedef struct {
    const uint64_t *values;
    uint32_t count;
} WordTable;

// Start one as `WordProgram program = {.arena = arena};`.
typedef struct {
    Arena *arena;
    VECTOR(Word) words;
    VECTOR(WordTable) tables;
    Table known_words;
    Table known_tables;
} WordProgram;

// Valid until the next word is added.
static inline const Word *word_at(const WordProgram *program, WordId id)
{
    return &program->words.items[id];
}

static inline uint32_t smaller(uint32_t left, uint32_t right)
{
    return left < right ? left : right;
}

static inline uint32_t larger(uint32_t left, uint32_t right)
{
    return left > right ? left : right;
}

// Adds the word as it is, unless the program has it already. Copies its operands.
WordId word_intern(WordProgram *program, Word word);

// NO_WORD if the program does not have it.
WordId word_find(const WordProgram *program, Word word);

// Copies the values. Equal tables that are added to one program have one number.
uint32_t word_table(WordProgram *program, const uint64_t *values, uint32_t count);

// Whether it is an operation on plain words that word_evaluate can work out.
bool word_is_pure(const Word *word);
uint64_t word_evaluate(const WordProgram *program, const Word *word, const uint64_t *operands);

// The same, given the value of every earlier word.
uint64_t word_evaluate_among(const WordProgram *program, WordId id, const uint64_t *values);

// Which operand a SELECT or a CASE gives for this value of its selector.
uint32_t word_chosen_operand(const WordProgram *program, const Word *word, uint64_t selector);

// A CONSTANT, an INPUT or a STATE: there to be read at no cost.
bool word_is_leaf(const Word *word);
bool word_is_choice(const Word *word);
bool word_commutes(const Word *word);

// In machine instructions, roughly.
uint32_t word_cost(const Word *word);

// By word: how often the stores, and the words that they need, read it. A store counts as read.
uint32_t *word_use_counts(Arena *arena, const WordProgram *program);

// The same for the words that `uses` already counts as read, in place of the stores.
void word_count_uses(const WordProgram *program, uint32_t *uses);
