/* ---- Values as TEXT prints them. Each function gives the end of what it wrote. */

static char *print_text(char *at, const char *text)
{
    size_t length = strlen(text);
    memcpy(at, text, length);
    return at + length;
}

static char *print_hexadecimal(char *at, const u64 *words, u32 low, u32 width)
{
    for (u32 digit = (width + 3) / 4; digit-- > 0;) {
        u32 left = width - 4 * digit;
        *at++ = "0123456789abcdef"[get_bits(words, low + 4 * digit, left < 4 ? left : 4)];
    }
    return at;
}

/* The digits, lowest first, become `factor` times as much, plus `carry`. Gives their new count. */
static size_t scale_digits(char *digits, size_t count, u32 factor, u32 carry)
{
    for (size_t i = 0; i < count; i++) {
        carry += factor * (u8)digits[i];
        digits[i] = (char)(carry % 10);
        carry /= 10;
    }
    if (carry > 0) {
        digits[count++] = (char)carry;
    }
    return count;
}

/* A negative value's size is its bits inverted, plus one. */
static char *print_decimal(char *at, const u64 *words, u32 low, u32 width, bool is_signed)
{
    u32 negative = is_signed && get_bits(words, low + width - 1, 1);
    at = print_text(at, negative ? "-" : "");
    size_t count = 1;
    at[0] = 0;
    for (u32 bit = width; bit-- > 0;) {
        count = scale_digits(at, count, 2, (u32)get_bits(words, low + bit, 1) ^ negative);
    }
    count = scale_digits(at, count, 1, negative);
    for (size_t i = 0; 2 * i < count; i++) {
        char first = at[i];
        at[i] = (char)('0' + at[count - 1 - i]);
        at[count - 1 - i] = (char)('0' + first);
    }
    return at + count;
}
