/* The draws behind the public header, xotwist.h. They need no GIL. */
#ifndef XT_C_DRAWS_H
#define XT_C_DRAWS_H
#include "state.h"

/* The names of the Generator's methods among them, as a list. */
PyObject *numpys_c_draws(PyObject *module, PyObject *unused);

/* Comes after their self-checks, and before any draw. */
void prepare_c_draws(void);
extern unsigned char c_inlines[]; /* the table's `inlines` */

int fill_for_c(xotwist_rng *rng, int draw, const void *parameters, void *out, size_t count);

#endif
