/* What the files that make and route a Binding share. */
#ifndef XT_BINDING_H
#define XT_BINDING_H
#include "method.h"

/* From built_in.c. */
PyObject *as_built_in_method(PyObject *binding, PyObject *args);
bool is_our_built_in(PyObject *function);

extern PyMethodDef description_functions[];

/* Runs Python code of ours inside a user's call, unseen by tracers. It returns NULL if that cannot
 * be done now. An exception is then set only if the function lets through one of the program's. */
PyObject *call_our_python(PyObject *function);

/* False while Python exits, or a compiler evaluates frames. */
bool can_run_our_python(void);
/* Likewise, and false unless the processor rounds to nearest, as code that computes needs. */
bool is_fit_for_our_python(void);

/* Forgets a lack of stack or memory in our Python, since the host may need less. */
void clear_lack_of_room(void);

#endif
