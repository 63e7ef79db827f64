"""The few figures with which the results open, each beside its host and with the host's values."""

from typing import NamedTuple

import numba_host
import scipy_stats
import whole_programs

from xotwist._compare.results import Row, ratio, ratio_on_all_cores, title

# By the group of a mean, or the title of a row.
WORDS = {
    whole_programs.SIMULATIONS: "Whole simulations",
    whole_programs.LIBRARIES: "Programs on other libraries",
    "Generator arrays": "NumPy: arrays from Generator",
    "RandomState arrays": "NumPy: arrays from RandomState",
    "Generator single values": "NumPy: one value from Generator",
    "RandomState single values": "NumPy: one value from RandomState",
    "installed: randint(1, 100)": "random: randint",
    scipy_stats.SINGLE: "SciPy: one value, common distributions",
    scipy_stats.EVERY: "SciPy: one value, every distribution",
    numba_host.NUMPY: "numba: one value from np.random",
    numba_host.KERNELS: "numba: whole kernels",
    "pytorch: x.normal_()": "PyTorch: a large normal_",
    "pytorch: training_step()": "PyTorch: a training step",
}


class Headline(NamedTuple):
    words: str
    rows: int
    one_core: float
    all_cores: float | None


def of(results: Row) -> list[Headline]:
    figures = {
        title(row): (1, ratio(row), ratio_on_all_cores(row))
        for row in results["rows"]
        if ratio(row)
    }
    for mean in results["means"]:
        figures[mean["group"]] = mean["rows"], mean["mean"], mean["on all cores"]
    return [Headline(words, *figures[key]) for key, words in WORDS.items() if key in figures]
