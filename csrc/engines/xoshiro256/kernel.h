/* The canonical xoshiro256** stream from several lanes at once. Each lane makes its own stretch of
 * a block, from a state reached by jumping ahead. Beside the vector run SCALAR_LANES ordinary
 * lanes, for processors whose integer units would otherwise stand idle. */
#include "xoshiro256.h"

#define STRETCH (XT_BLOCK / (LANES + SCALAR_LANES))
/* Scalar lanes store integers, and the vector unit converts them this many values later, when the
 * stores have landed: moving them between register files would cost more. */
#define LAG 16

_Static_assert(XT_BLOCK % (LANES + SCALAR_LANES) == 0 && STRETCH % LANES == 0,
               "the lanes must divide a block");

/* As xt_lane, but with s3 rotated, which suits a combined xor and rotation. */
typedef struct {
    vu64 s0, s1, s1_next, s3;
} vector_lanes;

OP vector_lanes start_lanes(uint64_t s[4], bool is_long) {
    uint64_t starts[4][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        if (lane)
            xt_xoshiro_skip_stretch(s, is_long);
        for (int k = 0; k < 4; k++)
            starts[k][lane] = s[k];
    }
    vu64 s0 = load_u64(starts[0]), s1 = load_u64(starts[1]);
    return (vector_lanes){s0, s1, s0 ^ s1 ^ load_u64(starts[2]), load_u64(starts[3])};
}

OP vu64 lanes_next(vector_lanes *lanes) {
    const vu64 zero = {0};
    vu64 s1 = lanes->s1;
    lanes->s0 = xor3(lanes->s0, lanes->s3, s1);
    lanes->s3 = rotate_xor(lanes->s3, s1, 45);
    lanes->s1 = lanes->s1_next;
    lanes->s1_next = xor3(s1, s1 << 17, lanes->s0);
    return add_shifted(rotate_xor(add_shifted(s1, 2), zero, 7), 3);
}

OP void convert_scalar_lanes(char *at, size_t stretch) {
    XT_UNROLL
    for (int k = 0; k < SCALAR_LANES; k++)
        store_u64(at + 8 * stretch * k, bits_of(fraction53(load_u64(at + 8 * stretch * k))));
}

/* Makes the next LANES values of every lane; `at` is in the first stretch. */
OP void step_all_lanes(vector_lanes *vector, xt_lane *scalar, char *at, size_t stretch,
                       bool uniform) {
    vu64 rows[LANES];
    XT_UNROLL
    for (int i = 0; i < LANES; i++) {
        vu64 words = lanes_next(vector);
        rows[i] = uniform ? bits_of(top53(words)) : words;
    }
    transpose(rows);
    XT_UNROLL
    for (int k = 0; k < LANES; k++)
        store_u64(at + 8 * stretch * (SCALAR_LANES + k), rows[k]);
    XT_UNROLL
    for (int k = 0; k < SCALAR_LANES; k++) {
        XT_UNROLL
        for (int i = 0; i < LANES; i++) {
            uint64_t word = xt_lane_next(&scalar[k]) >> (uniform ? 11 : 0);
            memcpy(at + 8 * (stretch * k + i), &word, 8);
        }
    }
}

/* A block is written in several short runs, which the hardware's prefetcher follows poorly, so
 * the loop itself fetches `upcoming`, the next block. */
OP void xoshiro_block(uint64_t s[4], char *out, const char *upcoming, bool is_long, bool uniform) {
    const size_t stretch = is_long ? XT_LONG_BLOCK * STRETCH : STRETCH;
    xt_lane scalar[SCALAR_LANES + 1];
    XT_UNROLL
    for (int k = 0; k < SCALAR_LANES; k++) {
        scalar[k] = xt_lane_from(s);
        xt_xoshiro_skip_stretch(s, is_long);
    }
    vector_lanes vector = start_lanes(s, is_long);

    bool lagging = uniform && SCALAR_LANES;
    char *at = out;
    for (; lagging && at < out + 8 * LAG; at += VECTOR_BYTES)
        step_all_lanes(&vector, scalar, at, stretch, uniform);
    for (; at < out + 8 * stretch; at += VECTOR_BYTES) {
        XT_UNROLL
        for (int line = 0; line < VECTOR_BYTES * (LANES + SCALAR_LANES); line += 64)
            XT_PREFETCH(upcoming + line);
        upcoming += VECTOR_BYTES * (LANES + SCALAR_LANES);
        if (lagging)
            convert_scalar_lanes(at - 8 * LAG, stretch);
        step_all_lanes(&vector, scalar, at, stretch, uniform);
    }
    for (at -= 8 * LAG; lagging && at < out + 8 * stretch; at += VECTOR_BYTES)
        convert_scalar_lanes(at, stretch);

    s[0] = vector.s0[LANES - 1];
    s[1] = vector.s1[LANES - 1];
    s[2] = vector.s1_next[LANES - 1] ^ s[0] ^ s[1];
    s[3] = vector.s3[LANES - 1];
}

KERNEL void xoshiro_blocks(uint64_t s[4], char *out, size_t blocks, bool uniform) {
    while (blocks) {
        bool is_long = blocks >= XT_LONG_BLOCK;
        size_t made = is_long ? XT_LONG_BLOCK : 1;
        char *next = out + 8 * XT_BLOCK * made;
        const char *upcoming = blocks >= 2 * made ? next : out;
        /* Each case gets a loop of its own, with constant offsets. */
        if (uniform && is_long)
            xoshiro_block(s, out, upcoming, true, true);
        else if (uniform)
            xoshiro_block(s, out, upcoming, false, true);
        else if (is_long)
            xoshiro_block(s, out, upcoming, true, false);
        else
            xoshiro_block(s, out, upcoming, false, false);
        out = next;
        blocks -= made;
    }
}
