/* The vector operations that kernels are written in. A backend supplies `fused` (a b + c, rounded
 * once), `root` and `join_pairs`, and defines as a macro any other that it has a better instruction
 * for. */

#ifndef xor3
#define xor3(a, b, c) ((a) ^ (b) ^ (c))
#endif
#ifndef xor_masked
#define xor_masked(a, b, mask) ((a) ^ ((b) & (mask)))
#endif
#ifndef rotate_xor
#define rotate_xor(a, b, bits) (((a) ^ (b)) << (bits) | ((a) ^ (b)) >> (64 - (bits)))
#endif
/* The bits of a where mask is set, and of b elsewhere. */
#ifndef merge_bits
#define merge_bits(mask, a, b) ((((a) ^ (b)) & (mask)) ^ (b))
#endif

/* a ^ b in the 32-bit lanes where n is odd, and a in the others. b is the same in every lane. */
#ifndef xor_if_odd
#define xor_if_odd(a, b, n) xor_masked(a, (vu32)(((n) & mask_u32(1)) != 0), b)
#endif
#ifndef swap_halves
#define swap_halves(x) rotate_xor(x, (vu64){0}, 32)
#endif

/* n / 2^53 for n < 2^53. */
#ifndef fraction53
#define fraction53(n) (__builtin_convertvector((vi64)(n), vf64) * 0x1p-53)
#endif
/* As xt_top53. */
#ifndef top53
#define top53(words) fraction53((words) >> 11)
#endif
/* As xt_res53, with the first word of each pair in the low half of a lane. */
#ifndef res53
#define res53(pairs) \
    fraction53((rotate_xor(pairs, (vu64){0}, 21) & UINT64_C(0x001FFFFFFC000000)) + ((pairs) >> 38))
#endif

/* The signed number in the top 12 bits, when all others are 0. */
#ifndef exponent_value
#define exponent_value(bits) ((vf64)((bits) >> 52 ^ UINT64_C(0x4330000000000800)) - (0x1p52 + 2048))
#endif

OP vu64 bits_of(vf64 x) { return (vu64)x; }
OP vf64 from_bits(vu64 bits) { return (vf64)bits; }
OP vf64 splat(double x) { return x - (vf64){0}; }

#ifndef if_less
OP vf64 if_less(vf64 a, vf64 b, vf64 then, vf64 otherwise) {
    return (vf64)merge_bits((vu64)(a < b), (vu64)then, (vu64)otherwise);
}
#endif

OP vf64 magnitude(vf64 x) { return (vf64)((vu64)x & INT64_MAX); }

/* A mask of the lanes where |a| > |b|. */
#ifndef exceeds
#define exceeds(a, b) ((vu64)(magnitude(a) > magnitude(b)))
#endif
/* Gives each lane a new lowest bit from a mask. */
#ifndef shift_in
#define shift_in(bits, mask) ((bits) + (bits) - (mask))
#endif
/* A constant that is the last operand of `fused`. */
#ifndef addend
#define addend splat
#endif

OP void low_bits(vu64 x, size_t mask, size_t bits[LANES]) {
    XT_UNROLL
    for (size_t l = 0; l < LANES; l++)
        bits[l] = x[l] & mask;
}

/* Knowing the bits of a mask, Clang would trade one selection or test for several instructions. */
OP vu32 mask_u32(uint32_t bits) {
    vu32 mask = bits + (vu32){0};
    HIDE_FROM_CLANG(mask);
    return mask;
}

/* x + 2^bits x. Clang would make it a multiplication, which is slow or missing for 64-bit lanes. */
OP vu64 add_shifted(vu64 x, int bits) {
    vu64 shifted = x << bits;
    HIDE_FROM_CLANG(shifted);
    return x + shifted;
}

#define lane(vector, i) (vector)[i]

#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (vu64){__VA_ARGS__})
#endif

/* Lane numbers for PICK, counted through both of its vectors. SWAP_n are the two halves of the
 * step of a transposition that exchanges squares of n lanes. */
#if LANES == 2
#define EVENS 0, 2
#define ODDS 1, 3
#define ZIP_LOW 0, 2
#define ZIP_HIGH 1, 3
#define SWAP_1_LOW 0, 2
#define SWAP_1_HIGH 1, 3
#elif LANES == 4
#define EVENS 0, 2, 4, 6
#define ODDS 1, 3, 5, 7
#define ZIP_LOW 0, 4, 1, 5
#define ZIP_HIGH 2, 6, 3, 7
#define SWAP_1_LOW 0, 4, 2, 6
#define SWAP_1_HIGH 1, 5, 3, 7
#define SWAP_2_LOW 0, 1, 4, 5
#define SWAP_2_HIGH 2, 3, 6, 7
#else
#define EVENS 0, 2, 4, 6, 8, 10, 12, 14
#define ODDS 1, 3, 5, 7, 9, 11, 13, 15
#define ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#define SWAP_1_LOW 0, 8, 2, 10, 4, 12, 6, 14
#define SWAP_1_HIGH 1, 9, 3, 11, 5, 13, 7, 15
#define SWAP_2_LOW 0, 1, 8, 9, 4, 5, 12, 13
#define SWAP_2_HIGH 2, 3, 10, 11, 6, 7, 14, 15
#define SWAP_4_LOW 0, 1, 2, 3, 8, 9, 10, 11
#define SWAP_4_HIGH 4, 5, 6, 7, 12, 13, 14, 15
#endif

OP vf64 evens(vf64 a, vf64 b) { return PICK(a, b, EVENS); }
OP vf64 odds(vf64 a, vf64 b) { return PICK(a, b, ODDS); }
OP vf64 zip_low(vf64 a, vf64 b) { return PICK(a, b, ZIP_LOW); }
OP vf64 zip_high(vf64 a, vf64 b) { return PICK(a, b, ZIP_HIGH); }

#define SWAP_SQUARES(rows, n, low_lanes, high_lanes) \
    XT_UNROLL \
    for (int i = 0; i < LANES; i++) \
        if (!(i & n)) { \
            vu64 upper = rows[i], lower = rows[i | n]; \
            rows[i] = PICK(upper, lower, low_lanes); \
            rows[i | n] = PICK(upper, lower, high_lanes); \
        }

OP void transpose(vu64 rows[LANES]) {
    SWAP_SQUARES(rows, 1, SWAP_1_LOW, SWAP_1_HIGH)
#if LANES >= 4
    SWAP_SQUARES(rows, 2, SWAP_2_LOW, SWAP_2_HIGH)
#endif
#if LANES >= 8
    SWAP_SQUARES(rows, 4, SWAP_4_LOW, SWAP_4_HIGH)
#endif
}

/* Reads the first two numbers of a row for each lane. A backend supplies `join_pairs`, which makes
 * a vector of the pairs at every other address. */
OP void look_up(const double *table, size_t width, const size_t rows[LANES], vf64 *first,
                vf64 *second) {
    const double *at[LANES];
    XT_UNROLL
    for (size_t l = 0; l < LANES; l++)
        at[l] = table + width * rows[l];
    const vf64 even = join_pairs(at), odd = join_pairs(at + 1);
    *first = PICK(even, odd, SWAP_1_LOW);
    *second = PICK(even, odd, SWAP_1_HIGH);
}

OP vu32 load_u32(const void *from) {
    vu32 x;
    memcpy(&x, from, sizeof x);
    return x;
}
OP vu64 load_u64(const void *from) { return (vu64)load_u32(from); }
OP void store_u32(void *to, vu32 x) { memcpy(to, &x, sizeof x); }
OP void store_u64(void *to, vu64 x) { memcpy(to, &x, sizeof x); }
