/* xoshiro256** (Blackman and Vigna, 2018). */
#ifndef XT_XOSHIRO256_H
#define XT_XOSHIRO256_H
#include "engines/engine_type.h"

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

extern const xt_engine_type xt_xoshiro256_type;

XT_INLINE xt_engine xt_xoshiro_view(xt_xoshiro *state) {
    return (xt_engine){XT_XOSHIRO256, state->s, &state->half};
}

/* A long fill takes this many blocks as one, with longer stretches and so fewer jumps. */
#define XT_LONG_BLOCK 4

/* Builds the jump tables for lanes that each make `stretch` words of a block. */
void xt_xoshiro_prepare_jumps(size_t stretch);
void xt_xoshiro_skip_stretch(uint64_t s[4], bool is_long);

#endif
