/* Counts in a ledger, which api.h describes. Nothing here needs the GIL. */
#ifndef XT_LEDGER_H
#define XT_LEDGER_H
#include "native.h"

#include "api.h"

/* The name of an entry, in a form that is quick to look up. */
typedef struct {
    const char *title, *detail, *note;
    size_t hash;
} Label;

Label label_of(const char *title, const char *detail, const char *note);

/* Counts one more, which took that long. */
void add_to_ledger(xt_ledger *ledger, size_t lane, const Label *label, double seconds);

XT_INLINE size_t nanoseconds_in(double seconds) { return (size_t)(int64_t)(1e9 * seconds); }

#endif
