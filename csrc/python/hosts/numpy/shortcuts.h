/* Shortcuts through the slow parts of making a generator and moving its state.
 *
 * They draw nothing, and are no methods of a generator, so they are not Bindings. Each stands in
 * NumPy's class for good, but runs only within a call of a drop-in's, or once it is switched on.
 * The objects are NumPy's own. _hosts/numpy/shortcuts.py finds their layouts and is their
 * self-check.
 */
#ifndef XT_SHORTCUTS_H
#define XT_SHORTCUTS_H
#include "methods.h"

/* The first call runs the self-check. If this is false, an exception may be set. */
bool may_take_shortcut(void);
void count_shortcut(void);

void replace_init(PyTypeObject *cls, initproc ours);

/* The items of a flat, contiguous array of uint32, or NULL for anything else. */
const uint32_t *words_of_array(PyObject *object);

bool prepare_shortcuts(PyObject *module);

/* seed_sequence.c */
void patch_seed_sequence(PyTypeObject *cls, PyObject *generate_state, PyObject *module_names);
bool is_seed_sequence(PyObject *object);
/* Returns false, and writes nothing, unless it is NumPy's own class with an ordinary pool. */
bool generate_words(PyObject *sequence, uint32_t *out, size_t count);

/* twister.c */
bool patch_twister(PyTypeObject *cls, PyGetSetDescrObject *state);

extern PyMethodDef shortcut_functions[], seed_sequence_functions[], twister_functions[];

#endif
