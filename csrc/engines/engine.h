/* Words and uniforms from either engine, singly and in bulk. Samplers use nothing else of it. */
#ifndef XT_ENGINE_H
#define XT_ENGINE_H
#include "mt19937.h"
#include "xoshiro256.h"

XT_INLINE uint32_t xt_next_u32(xt_engine *engine) {
    return engine->mt ? xt_mt_next(engine->mt) : xt_xoshiro_next_u32(&engine->xoshiro);
}

XT_INLINE uint64_t xt_next_u64(xt_engine *engine) {
    return engine->mt ? xt_mt_next_u64(engine->mt) : xt_xoshiro_next(engine->xoshiro.s);
}

/* The uniform that the engine would have given in place of this next_u64. */
XT_INLINE double xt_uniform_of(const xt_engine *engine, uint64_t word) {
    return engine->mt ? xt_res53((uint32_t)(word >> 32), (uint32_t)word) : xt_top53(word);
}

XT_INLINE double xt_next_uniform(xt_engine *engine) {
    return engine->mt ? xt_mt_next_uniform(engine->mt)
                      : xt_top53(xt_xoshiro_next(engine->xoshiro.s));
}

XT_INLINE float xt_top24(uint32_t word) { return (float)(int32_t)(word >> 8) * 0x1p-24f; }

/* These two take memory of any alignment. */
void xt_fill_u32(xt_engine *engine, void *out, size_t count);
void xt_fill_u64(xt_engine *engine, void *out, size_t count);
void xt_fill_uniform(xt_engine *engine, double *out, size_t count);

#endif
