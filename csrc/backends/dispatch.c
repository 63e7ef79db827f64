/* Finds the backends that this processor and operating system support, and installs one. */
#include "backends.h"
#include "engines/xoshiro256/xoshiro256.h"

xt_kernel_table xt_kernels;

#if defined(XT_X86)
#include <cpuid.h>

/* saved_registers are the bits of XCR0 by which the system promises to keep the registers. */
static bool has_x86_features(unsigned leaf7_features, unsigned saved_registers) {
    const unsigned leaf1_features = bit_OSXSAVE | bit_AVX | bit_FMA;
    leaf7_features |= bit_AVX2 | bit_BMI | bit_BMI2;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & leaf1_features) != leaf1_features)
        return false;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & leaf7_features) != leaf7_features)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & saved_registers) == saved_registers;
}

#elif defined(XT_ARM) && defined(__linux__)
#include <sys/auxv.h>

static bool has_sha3(void) { return getauxval(AT_HWCAP) & HWCAP_SHA3; }

#elif defined(XT_ARM) && defined(__APPLE__)
static bool has_sha3(void) { return true; } /* every Mac with an Arm processor */

#elif defined(XT_ARM)
static bool has_sha3(void) { return false; }
#endif

static const xt_kernel_table *usable(size_t index) {
    const xt_kernel_table *found[3] = {&xt_portable};
    size_t count = 1;
#if defined(XT_X86)
    if (has_x86_features(0, 0x06))
        found[count++] = &xt_avx2;
    if (has_x86_features(bit_AVX512F | bit_AVX512DQ, 0xE6))
        found[count++] = &xt_avx512;
#elif defined(XT_ARM)
    found[count++] = &xt_neon;
    if (has_sha3())
        found[count++] = &xt_neon_sha3;
#endif
    return index < count ? found[index] : NULL;
}

const char *xt_usable_backend(size_t index) {
    const xt_kernel_table *backend = usable(index);
    return backend ? backend->name : NULL;
}

int xt_use_backend(const char *name) {
    const xt_kernel_table *backend;
    for (size_t i = 0; (backend = usable(i)); i++)
        if (strcmp(backend->name, name) == 0) {
            xt_xoshiro_prepare_jumps(backend->xoshiro_stretch);
            xt_kernels = *backend;
            xt_check_libm();
            return 1;
        }
    return 0;
}

const char *xt_current_backend(void) { return xt_kernels.name; }
