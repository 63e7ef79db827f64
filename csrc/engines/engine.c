#include "engine.h"

const xt_engine_type *const xt_engine_types[XT_ENGINE_KINDS] = {
    [XT_XOSHIRO256] = &xt_xoshiro256_type, [XT_MT19937] = &xt_mt19937_type,
    [XT_PCG64] = &xt_pcg64_type,           [XT_PCG64DXSM] = &xt_pcg64dxsm_type,
    [XT_SFC64] = &xt_sfc64_type,           [XT_PHILOX] = &xt_philox_type,
};

/* Below this count, single draws cost less than setting up a loop. */
#define FEW 4

static void fill_u32_singly(const xt_engine *engine, char *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = xt_next_u32(engine);
        memcpy(out + 4 * i, &word, 4);
    }
}

void xt_fill_halves(const xt_engine *engine, void *halves, size_t count) {
    assert(count >= FEW);
    char *out = halves;
    size_t waiting = xt_halves_waiting(engine), words = (count - waiting) / 2;
    fill_u32_singly(engine, out, waiting);
    out += 4 * waiting;
    xt_type_of(engine)->fill(engine, out, words, false);
    for (size_t i = 0; xt_big_endian() && i < words; i++) {
        uint64_t word;
        memcpy(&word, out + 8 * i, 8);
        word = xt_rotl(word, 32);
        memcpy(out + 8 * i, &word, 8);
    }
    out += 8 * words;
    memcpy(&((xt_half *)engine->cursor)->value, out - 4, 4); /* NumPy's state shows it */
    fill_u32_singly(engine, out, (count - waiting) % 2);
}

void xt_fill_u32(const xt_engine *engine, void *out, size_t count) {
    if (count < FEW)
        fill_u32_singly(engine, out, count);
    else
        xt_type_of(engine)->fill_u32(engine, out, count);
}

void xt_fill_u64(const xt_engine *engine, void *out, size_t count) {
    if (count >= FEW)
        xt_type_of(engine)->fill(engine, out, count, false);
    else
        for (size_t i = 0; i < count; i++)
            xt_put_word(xt_next_u64(engine), (char *)out + 8 * i, false);
}

void xt_fill_uniform(const xt_engine *engine, double *out, size_t count) {
    if (count >= FEW)
        xt_type_of(engine)->fill(engine, out, count, true);
    else
        for (size_t i = 0; i < count; i++)
            out[i] = xt_next_uniform(engine);
}

void xt_skip_u64(const xt_engine *engine, uint64_t count) {
    const xt_engine_type *type = xt_type_of(engine);
    assert(type->advance);
    type->advance(engine, count * (uint64_t)(64 / type->word_bits));
}

void xt_skip_u32(const xt_engine *engine, uint64_t count) {
    const xt_engine_type *type = xt_type_of(engine);
    assert(type->advance);
    if (!type->keeps_half) {
        type->advance(engine, count * (uint64_t)(32 / type->word_bits));
        return;
    }
    /* Whole words are skipped. The last is drawn, which leaves its half in the cursor. */
    uint64_t words = count > 2 ? (count - 2) / 2 : 0;
    type->advance(engine, words);
    for (count -= 2 * words; count; count--)
        xt_next_u32(engine);
}

void xt_assign_four_words(const xt_engine *to, const xt_engine *from) {
    memcpy(to->words, from->words, 4 * sizeof(uint64_t));
    *(xt_half *)to->cursor = *(const xt_half *)from->cursor;
}

xt_engine xt_copy_four_words(const xt_engine *engine, xt_state_copy *room) {
    const xt_engine copy = {engine->kind, room->words, &room->cursor};
    xt_assign_four_words(&copy, engine);
    return copy;
}
