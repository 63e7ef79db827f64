/* An `atexit` function cannot change the exit status, and `os._exit` there would lose whatever the
 * program has written but not yet flushed. */
#include "native.h"

#include "api.h"

static bool must_fail;

static void end_process(void) {
    if (must_fail)
        exit(1);
}

/* Such functions run in reverse order, so ours must be registered before the program's. */
void xt_prepare_exit(void) { Py_AtExit(end_process); }

void xt_fail_at_exit(void) { must_fail = true; }
