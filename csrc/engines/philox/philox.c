#include "philox.h"

#define ROUNDS 10
#define WORDS 4 /* of a block, and of the counter */

static const uint64_t MULTIPLIERS[] = {UINT64_C(0xD2E7470EE14C6C93), UINT64_C(0xCA5A826395121157)};
static const uint64_t KEY_STEPS[] = {XT_GOLDEN_GAMMA, UINT64_C(0xBB67AE8584CAA73B)};

typedef struct {
    uint64_t word[WORDS];
} block;

XT_INLINE block mix(block x, const uint64_t key[2], uint64_t round) {
    return (block){{
        xt_multiply_high(MULTIPLIERS[1], x.word[2]) ^ x.word[1] ^ (key[0] + round * KEY_STEPS[0]),
        MULTIPLIERS[1] * x.word[2],
        xt_multiply_high(MULTIPLIERS[0], x.word[0]) ^ x.word[3] ^ (key[1] + round * KEY_STEPS[1]),
        MULTIPLIERS[0] * x.word[0],
    }};
}

XT_INLINE block encipher(block x, const uint64_t key[2]) {
    XT_UNROLL_BY(10)
    for (uint64_t round = 0; round < ROUNDS; round++)
        x = mix(x, key, round);
    return x;
}

static void add_to_counter(uint64_t *counter, uint64_t blocks) {
    for (int i = 0; i < WORDS && blocks; i++)
        blocks = (counter[i] += blocks) < blocks;
}

XT_INLINE size_t words_left(const xt_philox *state) {
    return (uint32_t)state->used < WORDS ? WORDS - (size_t)state->used : 0;
}

static XT_NOINLINE uint64_t start_block(xt_philox *state) {
    add_to_counter(state->counter, 1);
    *(block *)state->block = encipher(*(block *)state->counter, state->key);
    state->used = 1;
    return state->block[0];
}

uint64_t xt_philox_next(xt_philox *state) {
    return words_left(state) ? state->block[state->used++] : start_block(state);
}

/* Only the counter's lowest word changes here, so part of the first two rounds leaves the loop. */
XT_INLINE void fill_blocks(const xt_philox *state, char *out, size_t blocks, bool uniform) {
    const uint64_t key[] = {state->key[0], state->key[1]};
    block counter = *(block *)state->counter;
    for (size_t i = 0; i < blocks; i++) {
        counter.word[0]++;
        const block made = encipher(counter, key);
        XT_UNROLL
        for (size_t k = 0; k < WORDS; k++)
            xt_put_word(made.word[k], out + 8 * (WORDS * i + k), uniform);
    }
}

/* The last word is always drawn singly, which leaves its block in the state. */
static void fill(const xt_engine *engine, void *words, size_t count, bool uniform) {
    xt_philox *state = engine->words;
    for (char *out = words; count; out += 8, count--) {
        const size_t blocks = words_left(state) ? 0 : (count - 1) / WORDS;
        if (blocks && blocks <= UINT64_MAX - state->counter[0]) {
            if (uniform)
                fill_blocks(state, out, blocks, true);
            else
                fill_blocks(state, out, blocks, false);
            state->counter[0] += blocks;
            out += 8 * WORDS * blocks;
            count -= WORDS * blocks;
        }
        xt_put_word(xt_philox_next(state), out, uniform);
    }
}

static void advance(const xt_engine *engine, uint64_t words) {
    xt_philox *state = engine->words;
    for (; words && words_left(state); words--)
        state->used++;
    const uint64_t blocks = words ? (words - 1) / WORDS : 0;
    add_to_counter(state->counter, blocks);
    for (words -= WORDS * blocks; words; words--)
        xt_philox_next(state);
}

static xt_engine copy(const xt_engine *engine, xt_state_copy *room) {
    const xt_philox *state = engine->words;
    struct {
        xt_philox state;
        uint64_t counter[WORDS], key[2];
    } *twin = (void *)room->words;
    static_assert(sizeof *twin <= sizeof room->words, "a copy of Philox must fit its room");
    twin->state = *state;
    twin->state.counter = memcpy(twin->counter, state->counter, sizeof twin->counter);
    twin->state.key = memcpy(twin->key, state->key, sizeof twin->key);
    return (xt_engine){engine->kind, &twin->state, &twin->state.half};
}

static void assign(const xt_engine *to, const xt_engine *from) {
    xt_philox *state = to->words;
    const xt_philox *other = from->words;
    memcpy(state->counter, other->counter, WORDS * sizeof(uint64_t));
    memcpy(state->block, other->block, sizeof state->block);
    state->used = other->used;
    state->half = other->half;
}

const xt_engine_type xt_philox_type = {
    .name = "Philox",
    .word_bits = 64,
    .keeps_half = true,
    .uniform_tail_at = 11,
    .fill = fill,
    .fill_u32 = xt_fill_halves,
    .copy = copy,
    .assign = assign,
    .advance = advance,
};
