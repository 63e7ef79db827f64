/* Words and uniforms from any engine. Single draws switch inline; fills go through the table.
 * No switch has a default, so that the compiler names each one that lacks a new engine. */
#ifndef XT_ENGINE_H
#define XT_ENGINE_H
#include "engines/mt19937/mt19937.h"
#include "engines/pcg64/pcg64.h"
#include "engines/philox/philox.h"
#include "engines/sfc64/sfc64.h"
#include "engines/xoshiro256/xoshiro256.h"

extern const xt_engine_type *const xt_engine_types[XT_ENGINE_KINDS];

XT_INLINE const xt_engine_type *xt_type_of(const xt_engine *engine) {
    assert((unsigned)engine->kind < XT_ENGINE_KINDS);
    return xt_engine_types[engine->kind];
}

XT_INLINE uint64_t xt_next_u64(const xt_engine *engine) {
    switch (engine->kind) {
    case XT_XOSHIRO256:
        return xt_xoshiro_next(engine->words);
    case XT_MT19937:
        return xt_mt_next_u64(engine->words, engine->cursor);
    case XT_PCG64:
        return xt_pcg_next(engine->words, false);
    case XT_PCG64DXSM:
        return xt_pcg_next(engine->words, true);
    case XT_SFC64:
        return xt_sfc64_next(engine->words);
    case XT_PHILOX:
        return xt_philox_next(engine->words);
    case XT_ENGINE_KINDS:
        break;
    }
    XT_UNREACHABLE();
}

/* The low half of a word. The high half is kept for the next call. */
XT_INLINE uint32_t xt_next_half(const xt_engine *engine) {
    assert(xt_type_of(engine)->keeps_half);
    xt_half *half = engine->cursor;
    if (half->waiting) {
        half->waiting = 0;
        return half->value;
    }
    uint64_t word = xt_next_u64(engine);
    *half = (xt_half){1, (uint32_t)(word >> 32)};
    return (uint32_t)word;
}

XT_INLINE uint32_t xt_next_u32(const xt_engine *engine) {
    switch (engine->kind) {
    case XT_MT19937:
        return xt_mt_next(engine->words, engine->cursor);
    case XT_XOSHIRO256:
    case XT_PCG64:
    case XT_PCG64DXSM:
    case XT_SFC64:
    case XT_PHILOX:
        return xt_next_half(engine);
    case XT_ENGINE_KINDS:
        break;
    }
    XT_UNREACHABLE();
}

XT_INLINE double xt_next_uniform(const xt_engine *engine) {
    switch (engine->kind) {
    case XT_MT19937:
        return xt_mt_next_uniform(engine->words, engine->cursor);
    case XT_XOSHIRO256:
    case XT_PCG64:
    case XT_PCG64DXSM:
    case XT_SFC64:
    case XT_PHILOX:
        return xt_top53(xt_next_u64(engine));
    case XT_ENGINE_KINDS:
        break;
    }
    XT_UNREACHABLE();
}

XT_INLINE size_t xt_halves_waiting(const xt_engine *engine) {
    return xt_type_of(engine)->keeps_half && ((const xt_half *)engine->cursor)->waiting;
}

void xt_fill_uniform(const xt_engine *engine, double *out, size_t count);

/* Leaves the state that `count` draws of next_u32, or of next_u64, would leave. The engine must be
 * one that can jump. */
void xt_skip_u32(const xt_engine *engine, uint64_t count);
void xt_skip_u64(const xt_engine *engine, uint64_t count);

XT_INLINE xt_engine xt_copy_engine(const xt_engine *engine, xt_state_copy *room) {
    return xt_type_of(engine)->copy(engine, room);
}

XT_INLINE void xt_assign_engine(const xt_engine *to, const xt_engine *from) {
    xt_type_of(to)->assign(to, from);
}

#endif
