"""Writes csrc/math/libm/probes.h: inputs that tell the builds of libm's formulas apart.

For each multiply-add of the kernels it looks for inputs whose result depends on its being fused.
Their results lie so close to a rounding boundary that most other changes show there too. It needs a
glibc whose log1p is fused, as on Arm, and takes some minutes.
"""

from c_build import CSRC, FLAGS, LIBM_CORE
from generated import c_array, publish
from support import ROOT, output, run, scratch_folder

INPUTS = 10**8
UNFUSING = """
extern int unfused_site;
extern bool site_ran[];
#define fused_at(site, a, b, c) \\
    (site_ran[site] = true, site == unfused_site ? (a) * (b) + (c) : (fused)(a, b, c))
#define fused(a, b, c) fused_at(__COUNTER__, a, b, c)
#include "{}"
#undef fused
"""


def main() -> None:
    with scratch_folder() as folder:
        kernel = folder / "math" / "libm" / "kernel.h"
        kernel.parent.mkdir(parents=True)
        kernel.write_text(UNFUSING.format(CSRC / "math" / "libm" / "kernel.h"))
        sources = [ROOT / "tools" / "find_libm_probes.c", *LIBM_CORE]
        run("cc", "-O2", f"-I{folder}", *FLAGS, *sources, "-lm", "-o", folder / "search")
        probes = sorted(set(output(folder / "search", INPUTS).splitlines()))
    table = c_array(
        "struct {\n    xt_function function;\n    double inputs[2];\n} PROBES[]", probes
    )
    publish(__file__, {"csrc/math/libm/probes.h": table})


if __name__ == "__main__":
    main()
