/* A weighted choice for many trials, each of which has its own probabilities. */
#include "choice.h"

/* Calls an inline function whose last parameter is the population. Each small one gets a copy of
 * the function without its inner loops. */
#define BY_POPULATION(population, function, ...) \
    ((population) == 2   ? function(__VA_ARGS__, 2) \
     : (population) == 3 ? function(__VA_ARGS__, 3) \
     : (population) == 4 ? function(__VA_ARGS__, 4) \
     : (population) == 5 ? function(__VA_ARGS__, 5) \
     : (population) == 6 ? function(__VA_ARGS__, 6) \
     : (population) == 7 ? function(__VA_ARGS__, 7) \
     : (population) == 8 ? function(__VA_ARGS__, 8) \
                         : function(__VA_ARGS__, population))

/* A rough sum may add in any order, so this picks one that is vectorised. */
XT_INLINE double sum_of_eight(const double *p) {
    double halves[2];
    for (int i = 0; i < 2; i++)
        halves[i] = (p[i] + p[i + 2]) + (p[i + 4] + p[i + 6]);
    return halves[0] + halves[1];
}

/* It also says whether any p has a minus sign. */
XT_INLINE double error_of_sums(const double *p, size_t rows, bool *has_minus, size_t population) {
    uint64_t joined = 0, largest = 0; /* as bits, in which a NaN is larger than any number */
    for (size_t row = 0; row < rows; row++, p += population) {
        const xt_number *bits = (const xt_number *)p;
        XT_KEEP(bits); /* Loading each p again is quicker than moving it between registers. */
        double sum = -1;
        size_t i = 0;
        for (; i + 8 <= population; i += 8) {
            sum += sum_of_eight(p + i);
            for (size_t k = 0; k < 8; k++)
                joined |= bits[i + k].bits;
        }
        for (; i < population; i++) {
            sum += p[i];
            joined |= bits[i].bits;
        }
        const uint64_t error = (xt_number){sum}.bits & INT64_MAX;
        largest = error > largest ? error : largest;
    }
    *has_minus = joined >> 63;
    return (xt_number){.bits = largest}.real;
}

double xt_error_of_sums(const double *p, size_t population, size_t rows) {
    bool has_minus;
    const double error = BY_POPULATION(population, error_of_sums, p, rows, &has_minus);
    uint64_t signs = 0;
    for (size_t i = 0; has_minus && i < rows * population; i++)
        signs |= (xt_number){p[i] + 0.0}.bits; /* which turns -0.0 into 0.0 */
    return signs >> 63 ? 1 : error;
}

typedef struct {
    size_t population;
    double margin; /* the most by which a rough running sum differs from NumPy's, over its total */
} trial_weights;

/* NumPy's own rule: it counts the running sums that are at most u, as shares of the last. */
static XT_NOINLINE int64_t pick_exactly(const double *p, size_t population, double u) {
    double total = 0, sum = 0;
    for (size_t i = 0; i < population; i++)
        total += p[i];
    size_t at = 0;
    while (at + 1 < population && (sum += p[at]) / total <= u)
        at++;
    return (int64_t)at;
}

/* The same by rough running sums, which need no total. It counts those below u - margin. That count
 * is the answer if the next sum is above u + margin. */
XT_INLINE int64_t pick(const double *p, double u, double margin, size_t population) {
    xt_number excess = {margin - u};
    size_t first = 0;
    for (; first + 9 < population; first += 8) {
        const double next = excess.real + sum_of_eight(p + first);
        if (!(next < 0))
            break;
        excess.real = next;
    }
    const size_t terms = xt_min(8, population - 1 - first);
    /* Negative numbers have the largest bits, so `nearest` is the least excess that is positive. */
    uint64_t below = 0, nearest = UINT64_MAX;
    XT_UNROLL_BY(8)
    for (size_t i = 0; i < terms; i++) {
        excess.real += p[first + i];
        below += excess.bits >> 63;
        nearest = excess.bits < nearest ? excess.bits : nearest;
    }
    const bool saw_the_next = first + terms == population - 1 || below < terms;
    if (XT_UNLIKELY(!saw_the_next || nearest <= (xt_number){2 * margin}.bits))
        return pick_exactly(p, population, u);
    return (int64_t)(first + below);
}

XT_INLINE void pick_across(xt_xoshiro *trials, const double *p, double margin, int64_t *picks,
                           size_t count, size_t population) {
    for (size_t i = 0; i < count; i++, p += population)
        picks[i] = pick(p, xt_top53(xt_xoshiro_next(trials[i].s)), margin, population);
}

static void across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *parameters, void *out,
                   size_t count) {
    const trial_weights given = *(const trial_weights *)draw->constants;
    BY_POPULATION(given.population, pick_across, trials, &parameters->at->real, given.margin, out,
                  count);
}

/* Each of the three sums (the check's, the rough one and NumPy's) errs by under an epsilon for each
 * term. A total within e of 1 moves a share by at most e. */
void xt_start_weighted_for_trials(xt_draw *draw, size_t population, double error) {
    static const xt_distribution indices = {.type = XT_INT64};
    xt_start_draw(draw, &indices, XT_NO_DIALECT);
    const double margin = error + 4 * (double)(population + 1) * DBL_EPSILON;
    *(trial_weights *)draw->constants = (trial_weights){population, margin};
    draw->step = NULL;
    draw->across = across;
}

bool xt_prepare_weighted_trial(xt_draw *own, xt_source *source, const xt_column *parameters,
                               size_t count) {
    const size_t population = ((const trial_weights *)own->constants)->population;
    double *sums = source->scratch = xt_allocate(population * sizeof *sums);
    if (!sums)
        return false;
    const bool can_guide = xt_running_sums(&parameters->at->real, sums, population) &&
                           fabs(sums[population - 1] - 1) < 1;
    xt_prepare_weighted(own, sums, population, can_guide ? count : 0);
    return true;
}
