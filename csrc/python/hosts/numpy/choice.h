/* What choice on one generator shares with choice for many trials. */
#ifndef XT_PYTHON_CHOICE_H
#define XT_PYTHON_CHOICE_H
#include "methods.h"

enum { A, SIZE, REPLACE, P, AXIS, SHUFFLE }; /* the arguments */

#define CHOICE_ARGUMENTS \
    {"a", XT_REQUIRED}, XT_SIZE, {"replace", XT_FLAG(true)}, { "p", XT_NONE }
#define GENERATORS_CHOICE_ARGUMENTS \
    CHOICE_ARGUMENTS, {"axis", XT_WHOLE(0)}, { "shuffle", XT_FLAG(true) }

typedef struct {
    PyArrayObject *items; /* NULL if `a` is a number or a range */
    PyArrayObject *p;
    /* Whether p has a row for each trial, and then the furthest that one's sum is from 1. */
    bool has_p_for_each;
    double error_of_sums;
    /* Without replacement the draw reads p again, and changes it. So there this is a copy, which
     * lies behind the sums and which no other thread can change after its check. */
    double *weights;
    double *sums, few_sums[128];
    int64_t population;
    int64_t start, step; /* of a range; for a number the step is 0 */
    int axis;
    bool replace, shuffle;
} Choice;

/* Reads all but `size` and `p`. It returns false to pass on, and needs end_choice either way. */
bool start_choice(Call *call, Choice *choice);
void end_choice(Choice *choice);

/* Checks the choice's p, which must have one axis, and sets its weights and sums. It returns false
 * to pass on, and so do its two parts. */
bool read_probabilities(Call *call, Choice *choice);
bool make_room_for_sums(Call *call, Choice *choice);
bool take_weights(Call *call, Choice *choice, const double *p);

/* How far from 1 a plain sum of the call's p may be, for NumPy to be sure to accept it. */
double tolerance_of_sum(const Call *call, const Choice *choice);
bool has_tiny_weight(const double *p, size_t count);

bool can_pick_distinct(Call *call, const Choice *choice, size_t count);

/* Draws indices from the call's engine. False means that an exception is set. */
bool pick_indices(Call *call, const Choice *choice, int64_t *picks, size_t count);

/* Turns an array of indices, whose reference it takes, into the population's items. */
PyObject *items_at(const Choice *choice, PyObject *picks);

Body choice_for_trials;

#endif
