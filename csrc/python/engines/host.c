/* Our own classes have no host, but join the module as one does. */
#include "methods.h"

const Host engines_host = {
    .families = (const Family *const[]){&engine_family, &mtwist_family, &streams_family, NULL},
    .method_tables = (const Method *const[]){engine_methods, streams_methods, NULL},
    .function_tables =
        (PyMethodDef *const[]){argument_functions, state_functions, stream_seed_functions, NULL},
    .start = add_state_type,
};
