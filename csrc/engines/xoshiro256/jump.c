/* Jumping ahead. The step is linear over GF(2), so n steps equal the polynomial x^n, reduced
 * modulo the step's characteristic polynomial, applied to the state (Haramoto et al., 2008). */
#include "engines/polynomials.h"
#include "xoshiro256.h"

/* A linear map of 256 bits, as the image of each value of each group of four bits. */
typedef struct {
    uint64_t image[4][16][16][4]; /* by word, value and group */
} linear_map;

static linear_map one_stretch, long_stretch, squaring;

/* Bits must be set in rising order. */
static void set_image(linear_map *map, int bit, const uint64_t image[4]) {
    uint64_t(*by_value)[16][4] = map->image[bit / 64];
    int group = bit % 64 / 4, value = 1 << bit % 4;
    for (int lower = 0; lower < value; lower++)
        for (int k = 0; k < 4; k++)
            by_value[value + lower][group][k] = by_value[lower][group][k] ^ image[k];
}

static void apply_map(const linear_map *map, uint64_t bits[4]) {
    uint64_t sum[4] = {0};
    for (int word = 0; word < 4; word++) {
        uint64_t part[4] = {0}; /* a chain of its own */
        for (int group = 0; group < 16; group++) {
            const uint64_t(*by_group)[4] = map->image[word][bits[word] >> 4 * group & 15];
            XT_KEEP(by_group); /* or the compiler spends registers on 16 offsets */
            for (int k = 0; k < 4; k++)
                part[k] ^= by_group[group][k];
        }
        for (int k = 0; k < 4; k++)
            sum[k] ^= part[k];
    }
    memcpy(bits, sum, sizeof sum);
}

static void multiply_by_x(uint64_t power[4]) {
    uint64_t overflow = 0 - (power[3] >> 63);
    for (int k = 3; k >= 0; k--)
        power[k] =
            (power[k] << 1 | (k ? power[k - 1] >> 63 : 0)) ^ (XOSHIRO_POLYNOMIAL[k] & overflow);
}

void xt_xoshiro_prepare_jumps(size_t stretch) {
    uint64_t square[4] = {1, 0, 0, 0};
    for (int bit = 0; bit < 256; bit++) {
        set_image(&squaring, bit, square);
        multiply_by_x(square);
        multiply_by_x(square);

        uint64_t s[4] = {0};
        s[bit / 64] = UINT64_C(1) << bit % 64;
        for (size_t i = 0; i < stretch; i++)
            xt_xoshiro_next(s);
        set_image(&one_stretch, bit, s);
    }
    for (int bit = 0; bit < 256; bit++) {
        uint64_t s[4] = {0};
        s[bit / 64] = UINT64_C(1) << bit % 64;
        for (int i = 0; i < XT_LONG_BLOCK; i++)
            apply_map(&one_stretch, s);
        set_image(&long_stretch, bit, s);
    }
}

void xt_xoshiro_skip_stretch(uint64_t s[4], bool is_long) {
    apply_map(is_long ? &long_stretch : &one_stretch, s);
}

void xt_xoshiro_advance(uint64_t s[4], const uint8_t steps[32]) {
    uint64_t power[4] = {1, 0, 0, 0}, sum[4] = {0};
    int bit = 255;
    while (bit > 0 && !(steps[bit / 8] >> bit % 8 & 1))
        bit--;
    for (; bit >= 0; bit--) {
        apply_map(&squaring, power);
        if (steps[bit / 8] >> bit % 8 & 1)
            multiply_by_x(power);
    }
    for (int degree = 0; degree < 256; degree++) {
        uint64_t present = 0 - (power[degree / 64] >> degree % 64 & 1);
        for (int k = 0; k < 4; k++)
            sum[k] ^= s[k] & present;
        xt_xoshiro_next(s);
    }
    memcpy(s, sum, sizeof sum);
}
