/* Uniforms for a chunk of values with parameters of their own. Where the reader converts a word
 * when it is wanted, these are converted in bulk, so a mispredicted branch is put right sooner. */
#ifndef XT_SUPPLY_H
#define XT_SUPPLY_H
#include "sampler.h"

typedef struct {
    xt_source *source;
    double *uniforms;             /* room for 2 XT_CHUNK */
    const uint16_t *certain_from; /* for each value, how many it and the later ones surely use */
    size_t next, end, last_refilled;
} xt_supply;

XT_INLINE xt_supply xt_new_supply(xt_source *source, double *room, const uint16_t *certain_from) {
    return (xt_supply){source, room, certain_from, 0, 0, SIZE_MAX};
}

/* A uniform for this value, of whose attempt `taken` are already read. A value that outlasts two
 * refills goes on singly, since only that answers Ctrl-C on a state that rejects for ever. */
XT_INLINE double xt_supply_uniform(xt_supply *from, size_t value, size_t taken) {
    if (XT_UNLIKELY(from->next == from->end)) {
        if (from->last_refilled == value) {
            xt_reader singly = xt_read_singly(from->source);
            return xt_read_uniform(&singly);
        }
        from->last_refilled = value, from->next = 0, from->end = from->certain_from[value] - taken;
        xt_take_uniforms(from->source, from->uniforms, from->end);
    }
    return from->uniforms[from->next++];
}

#endif
