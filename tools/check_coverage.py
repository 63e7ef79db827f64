"""Shows that the self-check alone reaches every branch of the drop-ins' samplers.

It builds with Clang's coverage, runs the short check of every method, and fails if a condition was
never true or never false, unless a reason below covers it.
"""

import json
import re
from collections import Counter
from pathlib import Path

from support import (
    apt_install,
    copy_of_source,
    new_venv,
    output,
    pip_install,
    run,
    scratch_folder,
)

SAMPLERS = (
    "samplers/numpy/",
    "sampling/border",
    "sampling/guide",
    "sampling/heights",
    "math/rough",
    "python/hosts/stdlib/distributions.c",
)

# Why a state cannot decide a branch, and the conditions or the functions that this holds for.
REASONS = {
    "it is in code for threads, for trials or for our own float32, which no host has": r"""
        ^(\w*across|adjust_sharing|combine_pairs|xt_share_as_gammas|can_do_without_cache
        |pace_by_columns|finish32): | prepared$""",
    "it depends on the processor, or on how NumPy was built": r"""
        fuses | big_endian | ^read_unit | ^xt_overflows_long | ^xt_cast_as_numpy:.x.> | long\(count
        | ^exactly_accepts:.count""",
    "it depends on the host's release": r"variant | cache | last\.regime | ^draw_rows:.binomial",
    "it guards against a lack of memory, a signal or an exception": r"""
        xt_allocate | xt_make_guide | xt_tabulate_noncentral | :.!?(table|guide|gammas|betas|item)$
        | stopped | short_draw | draw_uniform | PyErr | ALREADY_RAISED | prepare_sticks.:
        | ^(combine|cpython_log_factorial): | ^gauss:.!""",
    "it reads an argument, or passes a call on": r"""
        ^read_(real_argument|optional|between|inverse_exponent): | numpys | ^located: | !read_
        | expect | :.p.[<>].[01]$ | holds_sample | MOST_ITEMS | INT32_MAX$ | ^xt_prepare_dirichlet
        | ^xt_prepare_multinomial:.! | ^betavariate:.x""",
    "it picks a table or a loop by the arguments alone": r"""
        ^(xt_trace_border|xt_new_heights|xt_slots_of|xt_claim_slot|has_rows_of_parameters
        |xt_prepare_marginals|xt_prepare_multinomial|step_marginals|advance_weighted):""",
    "it finds the end of our own buffer, which no host has": r"^step_mostly_zeros:.i.<.count$",
    "only a tie in the last digits takes it": r"^search:.*at | ^below_product:.fabs | cosine",
    "only a state that rejects nearly all takes it": r"made$ | fresh | last_refill | 0x1p-80",
    "an earlier test or the arithmetic rules it out": r"is_cut_off | :.(value|x).>=.1$",
}


def one_sided_conditions(
    report: dict[str, list[dict]],
) -> tuple[int, list[tuple[str, int, str, str]]]:
    """Return the count of conditions, and the file, line, function and text of the one-sided."""
    sides: Counter[tuple[object, ...]] = Counter()
    owners = {}
    for function in report["functions"]:
        for *region, true, false, file, _, _ in function["branches"]:
            if any(part in (path := function["filenames"][file]) for part in SAMPLERS):
                owners[path, *region] = function["name"].rpartition(":")[2]
                sides[path, *region, True] += true
                sides[path, *region, False] += false
    found = []
    for place, name in sorted(owners.items()):
        path, line, column, last_line, last_column = place
        if not sides[*place, True] or not sides[*place, False]:
            lines = Path(path).read_text().splitlines()[line - 1 : last_line]
            lines[-1] = lines[-1][: last_column - 1]
            text = " ".join(" ".join(lines)[column - 1 :].split())
            found.append((Path(path).name, line, name, text))
    return len(owners), found


def judge(report: dict[str, list[dict]]) -> None:
    total, one_sided = one_sided_conditions(report)
    excused: Counter[str | None] = Counter()
    for file, line, function, text in one_sided:
        reasons = (
            why for why, which in REASONS.items() if re.search(which, f"{function}: {text}", re.X)
        )
        excused[reason := next(reasons, None)] += 1
        if reason is None:
            print(f"{file}:{line}: {function}: {text}")
    print(f"{total - len(one_sided)} of {total} conditions went both ways")
    for reason, count in excused.most_common():
        print(f"{count:4} {reason or 'HAVE NO REASON'}")
    raise SystemExit(None in excused)


def without_hints(source: Path) -> Path:
    """Clang would put a condition that is inside XT_UNLIKELY at that macro's definition."""
    for path in (source / "csrc").glob("sampl*/**/*.[ch]"):
        path.write_text(path.read_text().replace("XT_UNLIKELY(", "("))
    return source


def main() -> None:
    apt_install("clang", "llvm", "libclang-rt-dev")
    with scratch_folder() as folder:
        python, profile = new_venv(folder / "venv"), folder / "profile"
        flags = "-fprofile-instr-generate -fcoverage-mapping"
        compiler = {"CC": "clang", "LDSHARED": f"clang -shared {flags}", "CFLAGS": flags}
        pip_install(python, without_hints(copy_of_source(folder)), env=compiler)
        run(python, "-m", "xotwist", "info", env={"LLVM_PROFILE_FILE": str(profile)})
        run("llvm-profdata", "merge", profile, "-o", profile)
        library = next(folder.glob("venv/**/xotwist/_native*.so"))
        exported = output("llvm-cov", "export", library, f"-instr-profile={profile}")
        judge(json.loads(exported)["data"][0])


if __name__ == "__main__":
    main()
