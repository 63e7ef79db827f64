/* A call of rvs for a distribution that has a row in _hosts/scipy/rows.py. */
#ifndef XT_SCIPY_DIRECT_DRAW_H
#define XT_SCIPY_DIRECT_DRAW_H
#include "methods.h"

/* The items of a row. Its Python class explains them. */
enum {
    ROW_GUARDS,
    ROW_SKIPPED,
    PARSER,
    NAMES,
    DOMAINS,
    DRAWS,
    ARGUMENTS,
    THEN,
    SEEDER,
    IS_DISCRETE,
    IS_ORDERED
};
#define ITEM PyTuple_GET_ITEM

#define MOST_SHAPES 3

/* A number, or a contiguous array of doubles that the request owns. */
typedef struct {
    double single;
    PyArrayObject *array;
} Parameter;

/* `given` follows the row's names: the shapes, loc, scale unless it is discrete, and size. */
typedef struct {
    PyObject *dist, *row, *given[MOST_SHAPES + 3], *random_state;
    Py_ssize_t names;
    Parameter shapes[MOST_SHAPES], loc, scale;
    PyArrayObject *like; /* one of the arrays, which all have the same shape */
} Request;

extern PyObject *size_keyword, *own_state_name;

/* Returns PASS, before it draws, for a call that the row does not cover. */
PyObject *draw_directly(Request *request);

#endif
