/* PyTorch as a host. It has no fast methods, since its kernels are not called from Python. */
#include "generator.h"
#include "python/call/method.h"

#ifdef _WIN32
void *xt_find_torch_symbol(const char *library, const char *name) { return NULL; }
#else
#include <dlfcn.h>

void *xt_find_torch_symbol(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD); /* and never closed, as we point in */
    return handle ? dlsym(handle, name) : NULL;
}
#endif

const Host torch_host = {
    .families = (const Family *const[]){NULL},
    .function_tables = (PyMethodDef *const[]){torch_generator_functions, NULL},
};
