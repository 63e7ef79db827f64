"""The C folders include one another in one direction."""

import re
from pathlib import Path

CSRC = Path(__file__).resolve().parents[2] / "csrc"

# A file may include those of its own and of earlier layers. Where a pattern has a group, the
# folders that it tells apart may not include each other.
LAYERS = [
    r"\w+\.h",
    r"(?:backends|engines)/.*",
    r"math/.*",
    r"sampling/.*",
    r"samplers/(\w+)/.*",
    r"fill/.*",
    r"(bare|numba)/.*",
    r"python/call/.*",
    r"python/patch/.*",
    r"python/engines/.*",
    r"python/hosts/(\w+)/.*",
    r"python/(?:api\.h|module\.c)",
]


def place_of(path: str) -> tuple[int, tuple[str, ...]]:
    """Return the file's layer, and its library or host if the layer has several."""
    for layer, pattern in enumerate(LAYERS):
        if match := re.fullmatch(pattern, path):
            return layer, match.groups()
    raise AssertionError(f"{path} is in no layer")


def may_include(source: str, header: str) -> bool:
    if source.startswith("backends/") and header.endswith("/kernel.h"):
        return True  # each backend compiles the kernels that later folders define
    return place_of(header) == place_of(source) or place_of(header)[0] < place_of(source)[0]


def includes() -> list[tuple[str, str]]:
    found = []
    for source in CSRC.rglob("*.[ch]"):
        for name in re.findall(r'#\s*include "(.*)"', source.read_text()):
            header = source.parent / name if (source.parent / name).exists() else CSRC / name
            found.append((name_of(source), name_of(header)))
    return found


def name_of(path: Path) -> str:
    return path.resolve(strict=True).relative_to(CSRC).as_posix()


def test_every_include_leads_down() -> None:
    edges = includes()
    assert ("fill/fill.h", "sampling/job.h") in edges
    assert [edge for edge in edges if not may_include(*edge)] == []


def test_the_rule_refuses_what_leads_up_or_across() -> None:
    assert not may_include("sampling/heights.h", "samplers/numpy/sampler.h")
    assert not may_include("samplers/torch/normal.c", "samplers/numpy/sampler.h")
    assert not may_include("python/hosts/torch/host.c", "python/hosts/numpy/layout.h")
    assert not may_include("backends/avx2.c", "sampling/reader.h")
