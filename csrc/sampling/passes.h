/* Passes over a batch of attempts that avoid mispredicted branches. */
#ifndef XT_PASSES_H
#define XT_PASSES_H
#include "math/numbers.h"

/* Moves the 8-byte values that were accepted to the front, and says how many they are. */
size_t xt_keep_accepted(void *values, const bool *accepted, size_t count);

/* Writes the indices of the marked entries to `places`, and returns their count. `places` needs
 * room for one more than that. */
size_t xt_list_places(const bool *marked, size_t count, uint16_t *places);

/* Replaces each value by a function of it. libm's cos, acos, log1p and expm1 branch on the range of
 * their argument, and at random half of those branches are mispredicted. So this takes the values
 * in the order of the bins, from `low` to `high`, in which they lie. */
void xt_apply_in_order(double (*function)(double), double *values, size_t count, double low,
                       double high);

#endif
