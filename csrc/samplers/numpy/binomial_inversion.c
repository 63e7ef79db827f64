/* The binomial by inversion. */
#include "binomial.h"

/* RandomState's search, to the last bit. */
static bool legacy_attempt(const xt_binomial *binomial, double u, int64_t *count,
                           xt_dialect dialect) {
    const double n = binomial->n, p = binomial->p, q = 1.0 - p;
    const double bound = xt_inversion_bound(binomial, dialect);
    double k = 0;
    for (double probability = binomial->none; u > probability;) {
        if (++k > bound)
            return false;
        u -= probability;
        probability = (n - k + 1) * p * probability / (k * q);
    }
    *count = (int64_t)k;
    return true;
}

/* Our own search stays short of where NumPy gives up, and so below this. */
#define LONGEST_SEARCH 56

XT_INLINE int last_searched(const xt_binomial *binomial) {
    return (int)xt_lesser(binomial->n, 9 + 1.5 * binomial->n * xt_greater(binomial->p, 0));
}

/* A bound on the error of any sum of probabilities, NumPy's or ours. It grows with n because
 * Generator's P(0) changed by up to n ulps in NumPy 2.4. */
XT_INLINE double margin_of(const xt_binomial *binomial) { return (binomial->n + 4096) * 0x1p-51; }

/* P(k + 1) / P(k). The division is off the search's critical path. */
XT_INLINE double ratio_after(const xt_binomial *binomial, double odds, double k) {
    return (binomial->n - k) * odds / (k + 1);
}

bool xt_inversion_attempt(const xt_binomial *binomial, double u, int64_t *count,
                          xt_dialect dialect) {
    const double odds = binomial->p / (1.0 - binomial->p), margin = margin_of(binomial);
    double probability = binomial->none, sum = probability;
    int k = 0;
    for (const int last = last_searched(binomial); u > sum && k < last; k++) {
        probability *= ratio_after(binomial, odds, k);
        sum += probability;
    }
    *count = k;
    if (u < sum - margin && (k == 0 || u > sum - probability + margin))
        return true;
    return xt_is_legacy(dialect)
               ? legacy_attempt(binomial, u, count, dialect)
               : xt_ask_numpy_binomial((int64_t)binomial->n, binomial->p, &u, 1, count);
}

XT_INLINE bool attempt_in_cell(const xt_draw *draw, double u, const uint32_t *cell,
                               int64_t *value) {
    const xt_binomial *binomial = (const xt_binomial *)draw->constants;
    const bool accepted = xt_inversion_attempt(binomial, u, value, draw->dialect);
    *value = xt_successes(binomial, *value);
    return accepted;
}

typedef xt_binomial constants_type;
#define value_above xt_successes
#include "sampling/templates/guided_step.h"

/* Writes the running sums of P(0), P(1) and so on, and returns their number. */
static size_t find_sums(const xt_binomial *binomial, double sums[LONGEST_SEARCH]) {
    const double odds = binomial->p / (1.0 - binomial->p);
    const int last = last_searched(binomial);
    assert(last < LONGEST_SEARCH);
    double probability = sums[0] = binomial->none;
    for (int k = 0; k < last; k++) {
        probability *= ratio_after(binomial, odds, k);
        sums[k + 1] = sums[k] + probability;
    }
    return (size_t)last + 1;
}

void xt_fill_inversion_guide(xt_guide *guide, int bits, const xt_binomial *binomial) {
    double sums[LONGEST_SEARCH];
    const size_t count = find_sums(binomial, sums);
    xt_fill_guide(guide, bits, sums, 1, count, margin_of(binomial));
}

void xt_tabulate_inversion(xt_draw *draw, size_t uses) {
    const xt_binomial *binomial = (const xt_binomial *)draw->constants;
    if (uses < XT_FEWEST_GUIDED)
        return;
    double sums[LONGEST_SEARCH];
    const size_t count = find_sums(binomial, sums);
    if ((draw->table = xt_make_guide(sums, 1, count, margin_of(binomial), uses)))
        draw->step = step_guided;
}
