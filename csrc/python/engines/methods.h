/* What the files of our own classes share: the engines, mtwist.State and Streams. */
#ifndef XT_ENGINE_METHODS_H
#define XT_ENGINE_METHODS_H
#include "python/call/deliver.h"
#include "python/call/shuffles.h"
#include "state.h"

#include "samplers/ours/table.h"

extern const Family engine_family, mtwist_family, streams_family;
extern const Method engine_methods[], streams_methods[];
extern PyMethodDef state_functions[], stream_seed_functions[];

/* If the first argument is contiguous memory in which any bytes are valid, this gets a view of it
 * and prepares the draw of those bytes. */
bool view_plain_bytes(Call *call, Py_buffer *view, xt_draw *draw);

#endif
