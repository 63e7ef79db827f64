/* What the files of NumPy's methods share. A body that both classes have is written once. */
#ifndef XT_NUMPY_METHODS_H
#define XT_NUMPY_METHODS_H
#include "layout.h"
#include "python/call/deliver.h"

#include "fill/shuffle.h"

extern const Family generator_family, random_state_family, trials_generator_family,
    trials_vectors_family;
extern const Method plain_methods[], integer_methods[], choice_methods[], permutation_methods[],
    multivariate_methods[], multivariate_normal_methods[], trials_vector_methods[];
extern PyMethodDef seeding_functions[], covariance_functions[];

/* The body of every row of a distribution. */
Body draw_numpy_distribution;

/* Draws `count` integers below `bound`, by the class's own algorithm. Returns false with an
 * exception set if it fails. */
bool draw_below(Call *call, int64_t bound, int64_t *out, size_t count);

/* Makes `swaps` swaps of a shuffle of 0 to length - 1, and writes `count` of them from `first`. */
bool shuffle_indices(Call *call, xt_partner_rule rule, size_t length, size_t swaps, size_t first,
                     size_t count, int64_t *out);

/* `subject` is a RandomState or a bit generator whose state was just set. */
void note_seeding(PyObject *subject, bool from_system);

/* By np.errstate. If this is false, an exception may be set. */
bool underflow_is_ignored(void);

/* Longer shuffles of indices are passed on. NumPy then calls our `shuffle`, which Ctrl-C can stop
 * at any point. */
#define MOST_INDICES (1 << 26)

#endif
