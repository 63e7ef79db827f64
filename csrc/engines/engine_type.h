/* What each engine's file gives to the table in engine.c. */
#ifndef XT_ENGINE_TYPE_H
#define XT_ENGINE_TYPE_H
#include "common.h"

typedef struct {
    int word_bits;
    size_t state_bytes; /* at xt_engine.words */
    /* Writes 64-bit words, to memory of any alignment, or uniforms. */
    void (*fill)(const xt_engine *engine, void *out, size_t count, bool uniform);
    void (*fill_u32)(const xt_engine *engine, void *out, size_t count); /* if word_bits is 32 */
    void (*advance)(const xt_engine *engine, uint64_t words);
    bool jumps_quickly; /* in microseconds, so that threads can take short stretches */
} xt_engine_type;

#endif
