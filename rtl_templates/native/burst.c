
#if __GNUC__ >= 9 || __clang_major__ >= 11
#define IN_PERCENT(x, share) __builtin_expect_with_probability(x, 1, (share) / 100.0)
#else
#define IN_PERCENT(x, share) (x)
#endif

#ifdef __clang__
#define SHUFFLE(Type, x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else
#define SHUFFLE(Type, x, y, ...) __builtin_shuffle(x, y, (Type){__VA_ARGS__})
#endif

#define LANE(Type, x, lane) (((Type __attribute__((vector_size(sizeof(x)))))(x))[lane])

@DECLARATIONS@
/* Runs ticks that nobody watches, and stops before one that has an effect. Gives how many ran. */
u64 boonhw_burst(u64 *restrict s, Memories *restrict m, const u64 *restrict in, u64 input_stride,
                 u64 count)
{
    u64 left = count;
@LOADS@
    while (left >= @COPIES@) {
@TICKS@
    }
stop:
@SAVES@
    return count - left;
}
