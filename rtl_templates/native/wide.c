/* Arithmetic on values of `count` words, lowest first. The result has room for two such values. */

enum {
    WIDE_MULTIPLY,
    WIDE_DIVIDE,
    WIDE_REMAINDER,
    WIDE_LEFT,
    WIDE_RIGHT
};

static u64 high_product(u64 x, u64 y)
{
#ifdef __SIZEOF_INT128__
    return (u64)(__extension__(unsigned __int128) x * y >> 64);
#else
    u64 middle = (x >> 32) * (u32)y + ((u64)(u32)x * (u32)y >> 32);
    u64 other = (y >> 32) * (u32)x + (u32)middle;
    return (x >> 32) * (y >> 32) + (middle >> 32) + (other >> 32);
#endif
}

static void wide_multiply(u64 *product, const u64 *x, const u64 *y, u32 count)
{
    for (u32 i = 0; i < count; i++) {
        u64 carry = 0;
        for (u32 j = 0; x[i] != 0 && i + j < count; j++) {
            u64 low = x[i] * y[j] + carry;
            carry = high_product(x[i], y[j]) + (low < carry);
            product[i + j] += low;
            carry += product[i + j] < low;
        }
    }
}

static int wide_less(const u64 *x, const u64 *y, u32 count)
{
    while (count > 1 && x[count - 1] == y[count - 1]) {
        count--;
    }
    return x[count - 1] < y[count - 1];
}

/* Long division, a bit at a time. A zero divisor gives all ones, with x left over. */
static void wide_divide(u64 *quotient, u64 *rest, const u64 *x, const u64 *y, u32 count)
{
    for (u32 bit = 64 * count; bit-- > 0;) {
        u64 carry = x[bit / 64] >> bit % 64 & 1;
        for (u32 i = 0; i < count; i++) {
            u64 top = rest[i] >> 63;
            rest[i] = rest[i] << 1 | carry;
            carry = top;
        }
        if (wide_less(rest, y, count)) {
            continue;
        }
        quotient[bit / 64] |= (u64)1 << bit % 64;
        for (u32 i = 0; i < count; i++) {
            u64 difference = rest[i] - y[i] - carry;
            carry = rest[i] < y[i] || (rest[i] == y[i] && carry);
            rest[i] = difference;
        }
    }
}

static void wide_shift_left(u64 *result, const u64 *x, u64 amount, u32 count)
{
    u64 skip = amount / 64;
    for (u64 i = skip; i < count; i++) {
        u64 below = i > skip ? x[i - skip - 1] : 0;
        result[i] = x[i - skip] << amount % 64 | below >> 1 >> (63 - amount % 64);
    }
}

static void wide_shift_right(u64 *result, const u64 *x, u64 amount, u32 count)
{
    u64 skip = amount / 64;
    for (u64 i = skip; i < count; i++) {
        u64 above = i + 1 < count ? x[i + 1] : 0;
        result[i - skip] = x[i] >> amount % 64 | above << 1 << (63 - amount % 64);
    }
}

/* The words of the second operand follow those of the first. */
static void wide_operate(int routine, u64 *result, const u64 *x, u32 count)
{
    for (u32 i = 0; i < 2 * count; i++) {
        result[i] = 0;
    }
    switch (routine) {
    case WIDE_MULTIPLY:
        wide_multiply(result, x, x + count, count);
        break;
    case WIDE_DIVIDE:
        wide_divide(result, result + count, x, x + count, count);
        break;
    case WIDE_REMAINDER:
        wide_divide(result + count, result, x, x + count, count);
        break;
    case WIDE_LEFT:
        wide_shift_left(result, x, x[count], count);
        break;
    default:
        wide_shift_right(result, x, x[count], count);
        break;
    }
}
