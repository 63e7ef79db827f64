"""Fuzzes the five state-file readers with Atheris, guided by coverage.

Any input must give a ValueError that names the file, or a generator that draws and survives
being saved again. A failing input is written to the current folder.
"""

import argparse
import io
import os
import sys
import zipfile
from pathlib import Path
from typing import Any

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
    "npz": "tests/saved/*.npz",
    "mtwist": "tests/vectors/mtwist_state_*.txt",
    "libstdc++": "tests/vectors/libstdcxx_state_*.txt",
    "libc++": "tests/vectors/libcxx_state_*.txt",
}


def fuzz(format: str, corpus: Path, seconds: int) -> None:
    import atheris
    import numpy as np

    with atheris.instrument_imports(include=["xotwist"]):
        import xotwist as xt
        from xotwist import load, random, save, stdlib
        from xotwist._files import arrays, kinds  # noqa: F401

        # Imported later, they would not be instrumented.
        for name in kinds.ROWS.keys() - {"torch.Generator"}:
            kinds.named(name)

    path = corpus.parent / "input"
    # Otherwise nearly every change to an .npz file would end at its CRC.
    zipfile.ZipExtFile._update_crc = lambda member, data: None

    def reloaded(rng: Any, format: Any) -> Any:
        file = io.BytesIO() if format == "npz" else io.StringIO()
        save(file, rng, format)
        file.seek(0)
        return load(file, format)

    def draws(rng: Any) -> list[Any]:
        """These reject some words, so they would hang on a dead state."""
        if isinstance(rng, dict | list):
            return [draws(item) for item in (rng.values() if isinstance(rng, dict) else rng)]
        if isinstance(rng, np.ndarray | np.generic):
            return [rng.dtype, rng.shape, rng.dtype.names or rng.tobytes()]  # padding may differ
        if rng is None or isinstance(rng, int | float | str):
            return [repr(rng)]
        if isinstance(rng, xt.Streams):
            return [rng.next_u32().tolist(), rng.gamma(2.5, size=3).tolist()]
        if isinstance(rng, stdlib.Random):
            return [rng.gauss(), rng.gammavariate(2.5, 1), rng.engine.seed_seq.pool.tolist()]
        if isinstance(rng, random.RandomState):
            return rng.randn(700).tolist()
        generator = random.default_rng(rng)
        pool = getattr(generator.bit_generator.seed_seq, "pool", [])
        return [*generator.integers(3, size=700), *generator.gamma(2.5, size=3), *pool]

    def try_input(data: bytes) -> None:
        if b"torch" in data:  # PyTorch is not installed
            return
        path.write_bytes(data)
        try:
            rng = load(path, format)
        except ValueError as error:
            assert str(path) in str(error)
            return
        again = reloaded(rng, "npz" if format == "npz" else "json")
        assert type(again) is type(rng) and draws(again) == draws(rng)
        if format not in ("json", "npz"):  # a draw first, so that libc++'s format has words to undo
            rng.next_u32(1 + len(data) % 624)
            assert reloaded(rng, "libc++") == rng

    limits = [f"-max_total_time={seconds}", "-timeout=5", "-max_len=16000", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), "-print_final_stats=1", *limits], try_input)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120, help="for each reader")
    parser.add_argument("--formats", nargs="+", choices=SAMPLES, default=list(SAMPLES))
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
        for format in arguments.formats:
            corpus = folder / format
            corpus.mkdir()
            for sample in ROOT.glob(SAMPLES[format]):
                (corpus / sample.name).write_bytes(sample.read_bytes())
            print(f"== {format}", flush=True)
            run(python, __file__, "--seconds", arguments.seconds, "--inside", format, corpus)


if __name__ == "__main__":
    main()
