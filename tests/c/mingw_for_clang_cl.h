/* Included before each file, this lets clang-cl read MinGW's headers in place of Microsoft's. */
#include <_mingw.h>

#undef __attribute__
#undef __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_DEPRECATED

/* NumPy's headers expect these of <complex.h>. */
typedef double _Complex _Dcomplex;
typedef float _Complex _Fcomplex;
typedef long double _Complex _Lcomplex;

/* Microsoft's are constants. MinGW's are so only for GCC. */
#include <math.h>
#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
