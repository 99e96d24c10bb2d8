#include "sim/native/words/arithmetic.h"

static WordId either(WordProgram *program, WordId left, WordId right)
{
    return word_binary(program, WORD_OR, WORD_BITS, left, right);
}

static WordId below(WordProgram *program, WordId left, WordId right)
{
    return word_binary(program, WORD_LESS, 1, left, right);
}

static WordId is_zero(WordProgram *program, WordId operand)
{
    return word_binary(program, WORD_EQUAL, 1, operand, word_constant(program, 0));
}

// The words from `first` on, combined into one.
static WordId reduce(WordProgram *program, WordOperation operation, const Rope *operand,
                     uint32_t first)
{
    WordId result = word_constant(program, 0);
    for (uint32_t i = first; i < rope_word_count(operand); i++) {
        result = word_binary(program, operation, WORD_BITS, result, rope_word(program, operand, i));
    }
    return result;
}

static WordId sign_of(WordProgram *program, const Rope *operand)
{
    return rope_bits(program, operand, operand->width - 1, 1);
}

static Rope replicate(WordProgram *program, WordId bit, uint32_t width)
{
    Rope result = {0};
    while (result.width < width) {
        uint32_t part = smaller(WORD_BITS, width - result.width);
        rope_append(program, &result, word_unary(program, WORD_SIGN_EXTEND, part, bit, 1), part);
    }
    return result;
}

static Rope word_by_word(WordProgram *program, WordOperation operation, const Rope *left,
                         const Rope *right)
{
    Rope result = {0};
    for (uint32_t i = 0; i < rope_word_count(left); i++) {
        uint32_t width = rope_word_width(left, i);
        WordId left_word = rope_word(program, left, i);
        WordId right_word = rope_word(program, right, i);
        rope_append(program, &result, word_binary(program, operation, width, left_word, right_word),
                    width);
    }
    return result;
}

// WORD_ADD or WORD_SUBTRACT.
static Rope with_carries(WordProgram *program, WordOperation operation, const Rope *left,
                         const Rope *right)
{
    Rope result = {0};
    WordId carry = word_constant(program, 0);
    for (uint32_t i = 0; i < rope_word_count(left); i++) {
        uint32_t width = rope_word_width(left, i);
        WordId left_word = rope_word(program, left, i);
        WordId partial =
            word_binary(program, operation, width, left_word, rope_word(program, right, i));
        WordId total = word_binary(program, operation, width, partial, carry);
        rope_append(program, &result, total, width);
        if (result.width == left->width) {
            break;
        }
        bool adds = operation == WORD_ADD;
        WordId first =
            adds ? below(program, partial, left_word) : below(program, left_word, partial);
        WordId second = adds ? below(program, total, partial) : below(program, partial, total);
        carry = either(program, first, second);
    }
    return result;
}

static WordId equal(WordProgram *program, const Rope *left, const Rope *right)
{
    if (left->width <= WORD_BITS) {
        WordId left_word = rope_word(program, left, 0);
        return word_binary(program, WORD_EQUAL, 1, left_word, rope_word(program, right, 0));
    }
    Rope difference = word_by_word(program, WORD_XOR, left, right);
    return is_zero(program, reduce(program, WORD_OR, &difference, 0));
}

static WordId less(WordProgram *program, const Rope *left, const Rope *right, bool is_signed)
{
    WordId result = NO_WORD;
    uint32_t count = rope_word_count(left);
    for (uint32_t i = 0; i < count; i++) {
        WordId left_word = rope_word(program, left, i);
        WordId right_word = rope_word(program, right, i);
        if (is_signed && i == count - 1) {
            WordId sign = word_constant(program, UINT64_C(1) << (rope_word_width(left, i) - 1));
            left_word = word_binary(program, WORD_XOR, WORD_BITS, left_word, sign);
            right_word = word_binary(program, WORD_XOR, WORD_BITS, right_word, sign);
        }
        WordId here = below(program, left_word, right_word);
        result = i == 0 ? here
                        : word_select(program,
                                      word_binary(program, WORD_EQUAL, 1, left_word, right_word),
                                      result, here);
    }
    return result;
}

// One operation for a single word, and a call for more.
static Rope by_routine(WordProgram *program, WordOperation operation, WideRoutine routine,
                       const Rope *left, const Rope *right)
{
    uint32_t count = rope_word_count(left);
    uint32_t total = count + rope_word_count(right);
    WordId *operands = ARENA_ARRAY(program->arena, WordId, total);
    for (uint32_t i = 0; i < total; i++) {
        operands[i] =
            i < count ? rope_word(program, left, i) : rope_word(program, right, i - count);
    }
    if (count == 1) {
        return rope_of(program,
                       word_binary(program, operation, left->width, operands[0], operands[1]),
                       left->width);
    }
    WordId call = word_intern(program, (Word){WORD_CALL, WORD_BITS, routine, count,
                                              .operands = operands, .operand_count = total});
    Rope result = {0};
    for (uint32_t i = 0; i < count; i++) {
        Word part = {WORD_RESULT, rope_word_width(left, i), .constant = i, .operands = &call,
                     .operand_count = 1};
        rope_append(program, &result, word_intern(program, part), part.width);
    }
    return result;
}

static Rope shift(WordProgram *program, bool is_left, const Rope *operand, const Rope *amount)
{
    Rope distance = rope_of(program, rope_saturate(program, amount), WORD_BITS);
    return is_left ? by_routine(program, WORD_SHIFT_LEFT, WIDE_SHIFT_LEFT, operand, &distance)
                   : by_routine(program, WORD_SHIFT_RIGHT, WIDE_SHIFT_RIGHT, operand, &distance);
}

// A negative value is inverted before and after, so that the zeros shifted in become ones.
static Rope shift_signed(WordProgram *program, const Rope *operand, const Rope *amount)
{
    Rope signs = replicate(program, sign_of(program, operand), operand->width);
    Rope positive = word_by_word(program, WORD_XOR, operand, &signs);
    Rope shifted = shift(program, false, &positive, amount);
    return word_by_word(program, WORD_XOR, &shifted, &signs);
}

static Rope negate_if(WordProgram *program, WordId condition, const Rope *operand)
{
    Rope ones = replicate(program, condition, operand->width);
    Rope inverted = word_by_word(program, WORD_XOR, operand, &ones);
    return with_carries(program, WORD_SUBTRACT, &inverted, &ones);
}

static Rope divide_signed(WordProgram *program, bool is_quotient, const Rope *left,
                          const Rope *right)
{
    WordId left_sign = sign_of(program, left);
    WordId right_sign = sign_of(program, right);
    Rope dividend = negate_if(program, left_sign, left);
    Rope divisor = negate_if(program, right_sign, right);
    if (!is_quotient) {
        Rope remainder = by_routine(program, WORD_REMAINDER, WIDE_REMAINDER, &dividend, &divisor);
        return negate_if(program, left_sign, &remainder);
    }
    Rope quotient = by_routine(program, WORD_DIVIDE, WIDE_DIVIDE, &dividend, &divisor);
    WordId signs_differ = word_binary(program, WORD_XOR, 1, left_sign, right_sign);
    WordId divides = word_not(program, 1, is_zero(program, reduce(program, WORD_OR, right, 0)));
    return negate_if(program, word_binary(program, WORD_AND, 1, signs_differ, divides), &quotient);
}

Rope rope_operate(WordProgram *program, NetOperation operation, const Rope *left, const Rope *right)
{
    switch (operation) {
    case NET_AND:
        return word_by_word(program, WORD_AND, left, right);
    case NET_OR:
        return word_by_word(program, WORD_OR, left, right);
    case NET_XOR:
        return word_by_word(program, WORD_XOR, left, right);
    case NET_ADD:
        return with_carries(program, WORD_ADD, left, right);
    case NET_SUBTRACT:
        return with_carries(program, WORD_SUBTRACT, left, right);
    case NET_MULTIPLY:
        return by_routine(program, WORD_MULTIPLY, WIDE_MULTIPLY, left, right);
    case NET_DIVIDE:
        return by_routine(program, WORD_DIVIDE, WIDE_DIVIDE, left, right);
    case NET_REMAINDER:
        return by_routine(program, WORD_REMAINDER, WIDE_REMAINDER, left, right);
    case NET_DIVIDE_SIGNED:
    case NET_REMAINDER_SIGNED:
        return divide_signed(program, operation == NET_DIVIDE_SIGNED, left, right);
    case NET_SHIFT_LEFT:
    case NET_SHIFT_RIGHT:
        return shift(program, operation == NET_SHIFT_LEFT, left, right);
    case NET_SHIFT_RIGHT_SIGNED:
        return shift_signed(program, left, right);
    case NET_EQUAL:
        return rope_of(program, equal(program, left, right), 1);
    default:
        return rope_of(program, less(program, left, right, operation == NET_LESS_SIGNED), 1);
    }
}

Rope rope_not(WordProgram *program, const Rope *operand)
{
    Rope ones = replicate(program, word_constant(program, 1), operand->width);
    return word_by_word(program, WORD_XOR, operand, &ones);
}

Rope rope_parity(WordProgram *program, const Rope *operand)
{
    WordId folded = reduce(program, WORD_XOR, operand, 0);
    return rope_of(program, word_unary(program, WORD_COUNT_ONES, 1, folded, 0), 1);
}

Rope rope_sign_extend(WordProgram *program, const Rope *operand, uint32_t width)
{
    if (width <= WORD_BITS) {
        WordId bits = rope_word(program, operand, 0);
        return rope_of(program, word_unary(program, WORD_SIGN_EXTEND, width, bits, operand->width),
                       width);
    }
    Rope signs = replicate(program, sign_of(program, operand), width - operand->width);
    Rope result = {0};
    rope_append_slice(program, &result, operand, 0, operand->width);
    rope_append_slice(program, &result, &signs, 0, signs.width);
    return result;
}

WordId rope_saturate(WordProgram *program, const Rope *operand)
{
    WordId fits = is_zero(program, reduce(program, WORD_OR, operand, 1));
    WordId lowest = rope_word(program, operand, 0);
    return word_select(program, fits, lowest, word_constant(program, UINT64_MAX));
}
