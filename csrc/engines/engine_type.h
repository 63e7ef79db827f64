/* An engine's row in the table of engine.c. Beside its inline single draws, this is all that the
 * rest of the core knows of it. */
#ifndef XT_ENGINE_TYPE_H
#define XT_ENGINE_TYPE_H
#include "common.h"

/* Room for the state of any engine. */
typedef struct {
    uint64_t words[XT_MT_WORDS / 2];
    xt_half cursor;
} xt_state_copy;

typedef struct {
    const char *name;
    int word_bits;   /* of the engine's own words, in which it jumps and gives raw bytes */
    bool keeps_half; /* whether its cursor is an xt_half */
    /* A uniform starts with the top 27 bits of the 64-bit word that it replaces. Its other 26 bits
     * stand this far above the word's lowest. */
    int uniform_tail_at;

    /* Writes 64-bit words, to memory of any alignment, or uniforms. */
    void (*fill)(const xt_engine *engine, void *out, size_t count, bool uniform);
    void (*fill_u32)(const xt_engine *engine, void *out, size_t count);
    xt_engine (*copy)(const xt_engine *engine, xt_state_copy *room);
    void (*assign)(const xt_engine *to, const xt_engine *from); /* `from` began as its copy */

    /* NULL if the engine cannot jump. Its fills then stay on one thread. */
    void (*advance)(const xt_engine *engine, uint64_t words);
} xt_engine_type;

/* For the rows of engines that keep a half. The last two serve a state of four 64-bit words. */
void xt_fill_halves(const xt_engine *engine, void *out, size_t count);
xt_engine xt_copy_four_words(const xt_engine *engine, xt_state_copy *room);
void xt_assign_four_words(const xt_engine *to, const xt_engine *from);

#endif
