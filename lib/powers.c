/* The powers of ten that the parser and the printer share, worked out on first use. */
#include <pthread.h>

#include "number.h"

/* 5^343 has 797 bits, so 2^1023 divided by it keeps more than the 128 that are needed. */
enum { LIMBS = 32 };

static struct pla_power table[PLA_GREATEST_POWER - PLA_LEAST_POWER + 1];

/* The number has `size` limbs, least first, and at least five of them. */
static struct pla_power leading_bits(const uint32_t *limbs, int size)
{
    pla_wide bits = 0;
    for (int i = 1; i <= 4; i++)
        bits = bits << 32 | limbs[size - i];
    const int zeros = __builtin_clz(limbs[size - 1]);
    bits = bits << zeros | (uint64_t)limbs[size - 5] >> (32 - zeros);
    return (struct pla_power){(uint64_t)(bits >> 64), (uint64_t)bits};
}

/* 10^k and 5^k differ by a power of two, so they have the same leading bits. */
static void fill_table(void)
{
    uint32_t rising[LIMBS] = {[4] = 1};
    for (int k = 0, size = 5; k <= PLA_GREATEST_POWER; k++) {
        table[k - PLA_LEAST_POWER] = leading_bits(rising, size);
        uint64_t carry = 0;
        for (int i = 4; i <= size; i++) {
            carry += (uint64_t)rising[i] * 5;
            rising[i] = (uint32_t)carry;
            carry >>= 32;
        }
        size += rising[size] != 0;
    }
    uint32_t falling[LIMBS] = {[LIMBS - 1] = UINT32_C(1) << 31};
    for (int k = -1, size = LIMBS; k >= PLA_LEAST_POWER; k--) {
        uint64_t rest = 0;
        for (int i = size - 1; i >= 0; i--) {
            rest = rest << 32 | falling[i];
            falling[i] = (uint32_t)(rest / 5);
            rest %= 5;
        }
        size -= falling[size - 1] == 0;
        table[k - PLA_LEAST_POWER] = leading_bits(falling, size);
    }
}

const struct pla_power *pla_powers_of_ten(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return table - PLA_LEAST_POWER;
}
