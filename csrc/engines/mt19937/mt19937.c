#include "mt19937.h"
#include "backends/kernels.h"

void xt_mt_seed_2002(xt_mt *state, uint32_t seed) {
    for (uint32_t i = 0; i < XT_MT_WORDS; i++) {
        state->block[i] = seed;
        seed = 1812433253u * (seed ^ seed >> 30) + i + 1;
    }
    state->pos = XT_MT_WORDS;
}

void xt_mt_seed_1998(xt_mt *state, uint32_t seed) {
    for (size_t i = 0; i < XT_MT_WORDS; i++, seed *= 69069u)
        state->block[i] = seed;
    state->pos = XT_MT_WORDS;
}

void xt_mt_seed_by_array(xt_mt *state, const uint32_t *key, size_t length) {
    uint32_t *block = state->block;
    xt_mt_seed_2002(state, 19650218u);
    /* Both passes cycle through words 1 to 623, each mixed with the word written before it. */
    uint32_t last = block[0];
    size_t i = 1, rounds = length > XT_MT_WORDS ? length : XT_MT_WORDS;
    for (size_t k = 0; rounds--; k = k + 1 < length ? k + 1 : 0) {
        last = block[i] = (block[i] ^ (last ^ last >> 30) * 1664525u) + key[k] + (uint32_t)k;
        i = i + 1 < XT_MT_WORDS ? i + 1 : 1;
    }
    for (rounds = XT_MT_WORDS - 1; rounds--;) {
        last = block[i] = (block[i] ^ (last ^ last >> 30) * 1566083941u) - (uint32_t)i;
        i = i + 1 < XT_MT_WORDS ? i + 1 : 1;
    }
    block[0] = XT_MT_TOP_BIT;
}

XT_INLINE uint32_t twist_word(uint32_t word, uint32_t next, uint32_t far_word) {
    static const uint32_t matrix_if_odd[2] = {0, XT_MT_MATRIX};
    uint32_t joined = (word & XT_MT_TOP_BIT) | (next & ~XT_MT_TOP_BIT);
    return far_word ^ joined >> 1 ^ matrix_if_odd[next & 1];
}

/* The technique of Shawn Cokus, Richard Wagner and Geoff Kuenning: separate loops in place of a
 * modulus, a table in place of a branch, and two words an iteration, so that `even` and `odd`
 * swap roles and the word just loaded is never copied. */
void xt_mt_twist_unrolled(uint32_t *block) {
    enum { BEHIND = XT_MT_FAR - XT_MT_WORDS };
    uint32_t *at = block, even = at[0], odd;
    for (; at < block + 226; at += 2) {
        odd = at[1];
        at[0] = twist_word(even, odd, at[XT_MT_FAR]);
        even = at[2];
        at[1] = twist_word(odd, even, at[XT_MT_FAR + 1]);
    }
    odd = at[1];
    at[0] = twist_word(even, odd, at[XT_MT_FAR]);
    /* From word 227 on, the far word is one that this twist has already replaced. */
    for (at++; at < block + 623; at += 2) {
        even = at[1];
        at[0] = twist_word(odd, even, at[BEHIND]);
        odd = at[2];
        at[1] = twist_word(even, odd, at[BEHIND + 1]);
    }
    at[0] = twist_word(odd, block[0], at[BEHIND]);
}

void xt_mt_twist(uint32_t *block, size_t times) {
    while (times--)
        xt_kernels.mt_twist(block);
}

static void fill_u32(const xt_engine *engine, void *out, size_t count) {
    uint32_t *block = engine->words, *pos = engine->cursor;
    for (char *next = out; count;) {
        size_t used = *pos, made = XT_MT_WORDS;
        if (used >= XT_MT_WORDS && count >= XT_MT_WORDS) {
            xt_kernels.mt_twist_and_temper(block, next);
            *pos = XT_MT_WORDS;
        } else {
            if (used >= XT_MT_WORDS) {
                xt_mt_twist(block, 1);
                used = 0;
            }
            made = xt_min(count, XT_MT_WORDS - used);
            xt_kernels.mt_temper(block + used, next, made);
            *pos = (uint32_t)(used + made);
        }
        next += 4 * made;
        count -= made;
    }
}

static void fill_pairs(const xt_engine *engine, void *out, size_t count, bool uniform) {
    uint32_t *block = engine->words, *pos = engine->cursor;
    for (char *next = out; count;) {
        size_t used = *pos;
        if (used >= XT_MT_WORDS) {
            xt_mt_twist(block, 1);
            used = 0;
        }
        size_t made = xt_min(count, (XT_MT_WORDS - used) / 2);
        if (made) {
            xt_kernels.mt_pairs(block + used, next, made, uniform);
            *pos = (uint32_t)(used + 2 * made);
        } else { /* after an odd number of words, a pair straddles the end of each block */
            uint32_t first = xt_mt_next(block, pos);
            xt_mt_put_pair(first, xt_mt_next(block, pos), next, uniform);
            made = 1;
        }
        next += 8 * made;
        count -= made;
    }
}

static void assign(const xt_engine *to, const xt_engine *from) {
    memcpy(to->words, from->words, XT_MT_WORDS * sizeof(uint32_t));
    *(uint32_t *)to->cursor = *(const uint32_t *)from->cursor;
}

static xt_engine copy(const xt_engine *engine, xt_state_copy *room) {
    _Static_assert(sizeof(xt_mt) <= sizeof *room, "the state must fit");
    const xt_engine twin = xt_mt_view((xt_mt *)room);
    assign(&twin, engine);
    return twin;
}

const xt_engine_type xt_mt19937_type = {
    .name = "MT19937",
    .word_bits = 32,
    .uniform_tail_at = 6,
    .fill = fill_pairs,
    .fill_u32 = fill_u32,
    .copy = copy,
    .assign = assign,
    .advance = xt_mt_advance,
};
