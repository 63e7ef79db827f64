/* A method's signature, as data. The parsing of calls, the help and the type stubs all read it.
 *
 *     {{"shape", XT_REQUIRED}, {"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS}
 */
#ifndef XT_SIGNATURE_H
#define XT_SIGNATURE_H

#define XT_MOST_ARGUMENTS 7

typedef enum {
    XT_BY_PLACE_OR_NAME,
    XT_BY_PLACE,
    XT_BY_NAME,
    XT_ANY_NUMBER, /* *args */
    XT_ADDED       /* a keyword that our Generator has, and NumPy's classes lack */
} xt_passing;

/* What the shared code uses an argument for. A distribution's arguments that have no role are its
 * parameters. */
typedef enum {
    XT_NO_ROLE,
    XT_ROLE_SIZE,
    XT_ROLE_DTYPE,
    XT_ROLE_METHOD,
    XT_ROLE_OUT,
    XT_ROLE_WORKERS,
    XT_ROLES
} xt_role;

typedef struct {
    const char *name; /* NULL after the last */
    enum { XT_NO_DEFAULT, XT_IS_NONE, XT_IS_REAL, XT_IS_WHOLE, XT_IS_FLAG, XT_IS_TEXT } by_default;
    double number;
    const char *text;
    xt_passing passing;
    xt_role role;
} xt_argument;

typedef xt_argument xt_signature[XT_MOST_ARGUMENTS];

/* An argument's default. */
#define XT_REQUIRED .by_default = XT_NO_DEFAULT
#define XT_NONE .by_default = XT_IS_NONE
#define XT_REAL(value) .by_default = XT_IS_REAL, .number = value
#define XT_WHOLE(value) .by_default = XT_IS_WHOLE, .number = value
#define XT_FLAG(value) .by_default = XT_IS_FLAG, .number = value
#define XT_TEXT(value) .by_default = XT_IS_TEXT, .text = value

/* The arguments that many methods have. */
#define XT_SIZE {"size", XT_NONE, .role = XT_ROLE_SIZE}
#define XT_DTYPE {"dtype", XT_TEXT("float64"), .role = XT_ROLE_DTYPE}
#define XT_DTYPE_OF_OUT {"dtype", XT_NONE, .role = XT_ROLE_DTYPE}
#define XT_OUT {"out", XT_NONE, .role = XT_ROLE_OUT}
#define XT_NAMED_OUT {"out", XT_NONE, .passing = XT_BY_NAME, .role = XT_ROLE_OUT}
#define XT_NAMED_WORKERS {"workers", XT_NONE, .passing = XT_BY_NAME, .role = XT_ROLE_WORKERS}
#define XT_ADDED_DTYPE {"dtype", XT_TEXT("float64"), .passing = XT_ADDED, .role = XT_ROLE_DTYPE}
#define XT_ADDED_OUT {"out", XT_NONE, .passing = XT_ADDED, .role = XT_ROLE_OUT}
#define XT_ADDED_WORKERS {"workers", XT_NONE, .passing = XT_ADDED, .role = XT_ROLE_WORKERS}

#endif
