"""Fuzzes the four state-file readers with Atheris, guided by coverage.

Any input must give a ValueError that names the file, or an engine that draws and survives
being saved again. A failing input is written to the current folder.
"""

import argparse
import io
import os
import sys
from pathlib import Path

from support import (
    ROOT,
    apt_install,
    copy_of_source,
    new_venv,
    output,
    pip_install,
    run,
    scratch_folder,
)

SAMPLES = {
    "json": "tests/saved/*.json",
    "mtwist": "tests/vectors/mtwist_state_*.txt",
    "libstdc++": "tests/vectors/libstdcxx_state_*.txt",
    "libc++": "tests/vectors/libcxx_state_*.txt",
}


def fuzz(format: str, corpus: Path, seconds: int) -> None:
    import atheris

    with atheris.instrument_imports(include=["xotwist"]):
        import xotwist as xt

    path = corpus.parent / "input"

    def try_input(data: bytes) -> None:
        path.write_bytes(data)
        try:
            engine = xt.load(path, format)
        except ValueError as error:
            assert str(path) in str(error)
            return
        saved = io.StringIO()
        engine.save(saved)
        again = xt.load(io.StringIO(saved.getvalue()))
        assert again == engine and again.uniform(700).tolist() == engine.uniform(700).tolist()
        assert again.seed_seq.pool.tolist() == engine.seed_seq.pool.tolist()
        if format != "json":  # a draw first, so that libc++'s format has words to undo
            engine.next_u32(1 + len(data) % 624)
            saved = io.StringIO()
            engine.save(saved, "libc++")
            assert xt.load(io.StringIO(saved.getvalue()), "libc++") == engine

    limits = [f"-max_total_time={seconds}", "-timeout=5", "-max_len=16000", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), "-print_final_stats=1", *limits], try_input)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120, help="for each reader")
    parser.add_argument("--inside", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        format, corpus = arguments.inside
        fuzz(format, Path(corpus), arguments.seconds)
        return

    apt_install("clang", "libclang-rt-dev")  # where Atheris has no wheel, it builds on libFuzzer
    with scratch_folder() as folder:
        python = new_venv(folder / "venv")
        library = f"-print-file-name=libclang_rt.fuzzer_no_main-{os.uname().machine}.a"
        libfuzzer = {"LIBFUZZER_LIB": output("clang", library).strip()}
        pip_install(python, copy_of_source(folder), "atheris", env=libfuzzer)
        for format, pattern in SAMPLES.items():
            corpus = folder / format
            corpus.mkdir()
            for sample in ROOT.glob(pattern):
                (corpus / sample.name).write_bytes(sample.read_bytes())
            print(f"== {format}", flush=True)
            run(python, __file__, "--seconds", arguments.seconds, "--inside", format, corpus)


if __name__ == "__main__":
    main()
