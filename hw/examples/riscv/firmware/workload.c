// A mix of everyday work: a sieve, a sort, a checksum and recursion. Its result is the exit code.
// It uses no device, so the same source built for any other machine gives the same result.
#include <stdint.h>

#ifndef ROUNDS
#define ROUNDS 1
#endif

enum {
    SIEVE_SIZE = 1000,
    SORTED_COUNT = 100,
    FIBONACCI_POSITION = 12
};

static uint8_t is_composite[SIEVE_SIZE];
static int16_t numbers[SORTED_COUNT];

static uint32_t count_primes(uint8_t mark)
{
    uint32_t count = 0;
    for (uint32_t number = 2; number < SIEVE_SIZE; number++) {
        if (is_composite[number] == mark) {
            continue;
        }
        count++;
        for (uint32_t multiple = 2 * number; multiple < SIEVE_SIZE; multiple += number) {
            is_composite[multiple] = mark;
        }
    }
    return count;
}

static void sort_noise(uint32_t noise)
{
    for (uint32_t count = 0; count < SORTED_COUNT; count++) {
        noise = noise * 1664525 + 1013904223;
        int16_t number = (int16_t)(noise >> 16);
        uint32_t place = count;
        for (; place > 0 && numbers[place - 1] > number; place--) {
            numbers[place] = numbers[place - 1];
        }
        numbers[place] = number;
    }
}

static uint32_t checksum(uint32_t remainder)
{
    for (uint32_t index = 0; index < SORTED_COUNT; index++) {
        remainder ^= (uint32_t)(numbers[index] % 1000);
        for (int bit = 0; bit < 16; bit++) {
            remainder = (remainder >> 1) ^ (0xEDB88320 & -(remainder & 1));
        }
    }
    return remainder;
}

static uint32_t fibonacci(uint32_t position)
{
    return position < 2 ? position : fibonacci(position - 1) + fibonacci(position - 2);
}

uint32_t workload(void)
{
    uint32_t result = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        result += count_primes((uint8_t)(round | 0x80));
        sort_noise(result);
        result = checksum(result) + fibonacci(FIBONACCI_POSITION + (result & 1));
    }
    return result;
}

#ifdef __riscv
int main(void)
{
    return (int)workload();
}
#endif
