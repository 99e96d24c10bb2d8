typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef int i32;
typedef @UNSIGNED_64@ u64;
typedef @SIGNED_64@ i64;

#if defined(__GNUC__) && !defined(__TINYC__)
#define PARITY(x) (u32) __builtin_parityll(x)
#define SEPARATE __attribute__((noinline))
#else
#define EACH_NIBBLE 0x1111111111111111u
#define HALVE(x, n) ((x) ^ ((x) >> (n)))
#define PARITY(x) (u32)((HALVE(HALVE((u64)(x), 1), 2) & EACH_NIBBLE) * EACH_NIBBLE >> 60 & 1u)
#define SEPARATE
#endif

/* The state now and next, the memories, the inputs, the observed frame and the report. */
#define TICK_PARAMETERS                                                                            \
    const u64 *restrict s, u64 *restrict n, Memories *restrict m, const u64 *restrict in,          \
        u64 *restrict f, u64 *restrict w
#define TICK_ARGUMENTS s, n, m, in, f, w
#define MAY_BE_UNUSED (void)s, (void)n, (void)m, (void)in, (void)f, (void)w

