/* The hand-written methods of Generator and RandomState, each pair beside its shared code. */
#ifndef XT_NUMPY_METHODS_H
#define XT_NUMPY_METHODS_H
#include "layout.h"
#include "python/arrays/deliver.h"

#include "distributions/shuffle.h"

extern const Method generator_integers, random_state_randint, random_state_tomaxint;
extern const Method generator_choice, random_state_choice;
extern const Method generator_shuffle, generator_permutation, generator_permuted,
    random_state_shuffle, random_state_permutation;
extern const Method generator_dirichlet, generator_multinomial,
    generator_multivariate_hypergeometric, random_state_dirichlet, random_state_multinomial;

/* Defines one of them, with these fields, from a body that is already defined. */
#define NUMPY_METHOD(class, method, body, ...) \
    ENTRY(class##_##method##_entry, in_##class, body) \
    const Method class##_##method = {#method, __VA_ARGS__, .entry = class##_##method##_entry}

/* `count` integers below `bound`, by the class's own method. False means that an exception is set.
 */
bool draw_below(Call *call, int64_t bound, int64_t *out, size_t count);

/* Makes `swaps` swaps of a shuffle of 0 to length - 1, and writes `count` of them from `first`. */
bool shuffle_indices(Call *call, xt_partner_rule rule, size_t length, size_t swaps, size_t first,
                     size_t count, int64_t *out);

/* Longer shuffles of indices are passed on, and come back as one that Ctrl-C can stop throughout.
 */
#define MOST_INDICES (1 << 26)

#endif
