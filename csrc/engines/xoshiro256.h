/* xoshiro256** (Blackman and Vigna, 2018). */
#ifndef XT_XOSHIRO256_H
#define XT_XOSHIRO256_H
#include "../common.h"

/* The state in the form that loops step. Two of the published step's running xors merge when
 * s[1] is carried one step ahead in place of s[2], which leaves four xors of five:
 *     s1[n+2] = s1[n] ^ s1[n] << 17 ^ s0[n+1] */
typedef struct {
    uint64_t s0, s1, s1_next, s3_unrotated;
} xt_lane;

XT_INLINE xt_lane xt_lane_from(const uint64_t s[4]) {
    return (xt_lane){s[0], s[1], s[0] ^ s[1] ^ s[2], xt_rotl(s[3], 64 - 45)};
}

XT_INLINE void xt_lane_save(const xt_lane *lane, uint64_t s[4]) {
    s[0] = lane->s0;
    s[1] = lane->s1;
    s[2] = lane->s0 ^ lane->s1 ^ lane->s1_next;
    s[3] = xt_rotl(lane->s3_unrotated, 45);
}

XT_INLINE uint64_t xt_lane_next(xt_lane *lane) {
    uint64_t s1 = lane->s1, shifted = s1 ^ s1 << 17;
    XT_KEEP(shifted);
    lane->s3_unrotated = xt_rotl(lane->s3_unrotated, 45) ^ s1;
    lane->s0 ^= lane->s3_unrotated;
    lane->s1 = lane->s1_next;
    lane->s1_next = shifted ^ lane->s0;
    return xt_rotl(s1 * 5, 7) * 9;
}

XT_INLINE uint64_t xt_xoshiro_next(uint64_t s[4]) {
    xt_lane lane = xt_lane_from(s);
    uint64_t word = xt_lane_next(&lane);
    xt_lane_save(&lane, s);
    return word;
}

XT_INLINE uint32_t xt_xoshiro_next_u32(xt_xoshiro *state) {
    uint64_t word = state->has_half ? state->half : xt_xoshiro_next(state->s);
    state->half = (uint32_t)(word >> 32);
    state->has_half ^= 1;
    return (uint32_t)word;
}

/* The signed conversion is one instruction on every processor. */
XT_INLINE double xt_top53(uint64_t word) { return (double)(int64_t)(word >> 11) * 0x1p-53; }

#define XT_GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

/* The output of SplitMix64 (Steele, Lea and Flood, 2014) whose counter stands at y. */
XT_INLINE uint64_t xt_splitmix64(uint64_t y) {
    uint64_t z = y + XT_GOLDEN_GAMMA;
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* Writes words, to memory of any alignment, or their uniforms. */
void xt_xoshiro_fill(uint64_t s[4], void *out, size_t count, bool uniform);

/* A long fill takes this many blocks as one, with longer stretches and so fewer jumps. */
#define XT_LONG_BLOCK 4

/* Builds the jump tables for lanes that each make `stretch` words of a block. */
void xt_xoshiro_prepare_jumps(size_t stretch);
void xt_xoshiro_skip_stretch(uint64_t s[4], bool is_long);

#endif
