/* What a long call does for signals and for other threads.
 *
 * A handler may wait for another thread that needs the generator, and that thread must not draw in
 * the middle of a fill. So while other threads exist, a fill answers only plain Ctrl-C, and the
 * program's handlers run at its end, as they do on the host. */
#ifndef XT_SIGNALS_H
#define XT_SIGNALS_H
#include "native.h"

bool has_other_threads(void);

/* Raises KeyboardInterrupt, and returns false, if that is all that a waiting signal would do. */
bool answer_ctrl_c(void);

/* Does what the interpreter does between two lines: runs signal handlers, and gives a waiting
 * thread its turn. No lock may be held. False means that an exception is set. */
bool let_others_run(void);

extern PyMethodDef signal_functions[];

#endif
