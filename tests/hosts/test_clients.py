"""Other libraries, given our generators. They come with the `clients` extra."""

import random as cpython_random
import subprocess
import sys

import numpy as np
import pytest
from helpers import assert_same_bits
from scipy import stats

from xotwist import random, stdlib


def both(cls):
    return random.Generator(cls(1)), np.random.Generator(cls(1))


def test_scipy(cls):
    def results(rng):
        interval = stats.bootstrap([np.arange(30.0)], np.mean, rng=rng).confidence_interval
        points = stats.qmc.Sobol(3, rng=rng).random(16)
        return np.concatenate([interval, points.ravel(), stats.t.rvs(3, size=5, random_state=rng)])

    ours, numpys = both(cls)
    assert_same_bits(results(ours), results(numpys))


def test_scikit_learn():
    pytest.importorskip("sklearn")
    from sklearn import base, cluster, datasets, ensemble, neural_network

    def fitted(rng):
        x, y = datasets.make_classification(200, random_state=rng)
        forest = base.clone(ensemble.RandomForestClassifier(10, random_state=rng))
        assert type(forest.random_state) is type(rng)
        network = neural_network.MLPClassifier(8, tol=1, random_state=rng).fit(x, y)
        labels = cluster.KMeans(3, random_state=rng).fit(x).labels_
        return np.concatenate([forest.fit(x, y).feature_importances_, *network.coefs_[0], labels])

    assert_same_bits(fitted(random.RandomState(0)), fitted(np.random.RandomState(0)))


def test_pandas(cls):
    series = pytest.importorskip("pandas").Series(range(100))
    for ours, numpys in (both(cls), (random.RandomState(1), np.random.RandomState(1))):
        for options in ({}, {"replace": True}, {"weights": series, "replace": True}):
            sample = series.sample(20, random_state=ours, **options)
            assert sample.equals(series.sample(20, random_state=numpys, **options))


def test_numba(cls):
    @pytest.importorskip("numba").njit
    def kernel(rng):
        return rng.random(), rng.standard_normal(), rng.integers(0, 1000)

    ours, numpys = both(cls)
    assert kernel(ours) == kernel.py_func(numpys)
    assert_same_bits(ours.random(3), numpys.random(3))


def test_dask(cls):
    dask_random = pytest.importorskip("dask.array.random")
    values = dask_random.default_rng(cls(1)).normal(size=20, chunks=10).compute()
    expected = [np.random.Generator(child).normal(size=10) for child in cls(1).spawn(2)]
    assert_same_bits(values, np.concatenate(expected))
    permuted = dask_random.default_rng(cls(1)).permutation(20).compute()
    assert_same_bits(permuted, np.random.Generator(cls(1)).permutation(20))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("gnp_random_graph", (60, 0.2)),
        ("gnm_random_graph", (60, 200)),
        ("barabasi_albert_graph", (200, 3)),
        ("watts_strogatz_graph", (100, 4, 0.3)),
        ("random_regular_graph", (3, 50)),
        ("random_geometric_graph", (50, 0.3)),
    ],
)
def test_networkx(name, arguments):
    build = getattr(pytest.importorskip("networkx"), name)
    ours, theirs = (
        build(*arguments, seed=cls(1)) for cls in (stdlib.Random, cpython_random.Random)
    )
    assert list(ours.edges) == list(theirs.edges) != []


PROGRAM = """
import random
import numpy.random as npr

import networkx
from deap import algorithms, base, creator, tools
from scipy import stats
from sklearn import cluster, datasets, model_selection

random.seed(1), npr.seed(1)
random.gauss(), npr.randn()
# late

print(networkx.barabasi_albert_graph(100, 2).edges, networkx.gnp_random_graph(20, 0.2).edges)
print(networkx.watts_strogatz_graph(30, 4, 0.3, seed=random.Random(2)).edges)
print(networkx.gnm_random_graph(20, 30, seed=npr.default_rng(2)).edges)

creator.create("Fitness", base.Fitness, weights=(1,))
creator.create("Genes", list, fitness=creator.Fitness)
toolbox = base.Toolbox()
toolbox.register("evaluate", lambda genes: (sum(genes),))
toolbox.register("mate", tools.cxTwoPoint)
toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=1, indpb=0.3)
toolbox.register("select", tools.selTournament, tournsize=3)
population = [tools.initRepeat(creator.Genes, random.random, 8) for _ in range(20)]
print(algorithms.eaSimple(population, toolbox, 0.5, 0.3, 5, verbose=False)[0])

x, y = datasets.make_classification()
print(x[0].tolist(), model_selection.train_test_split(y)[0])
print(cluster.KMeans(3, random_state=npr.RandomState(3)).fit(x).labels_)

for state in (None, 4, npr.RandomState(4), npr.default_rng(4)):
    for law in (stats.norm(), stats.gamma(2.5), stats.poisson(30), stats.t(3), stats.binom(9, 0.3)):
        print(law.rvs(5, random_state=state).tolist())
print(random.gauss(), npr.randn())
"""


def test_a_program_prints_the_same_in_every_way_of_using_us(tmp_path):
    for library in ("deap", "networkx", "sklearn"):
        pytest.importorskip(library)
    proof = "from xotwist._binding import native\n"
    proof += "assert native.is_fast(random.gauss) and native.is_fast(npr.randn)"
    swapped = PROGRAM.replace("import random", "import xotwist.stdlib as random")
    swapped = swapped.replace("numpy.random as", "xotwist.random as")
    late = PROGRAM.replace("# late", "import xotwist; xotwist.install()")

    def printed(source, *launcher):
        (tmp_path / "program.py").write_text(source)
        return subprocess.check_output([sys.executable, *launcher, tmp_path / "program.py"])

    plain = printed(PROGRAM)
    assert printed(swapped + proof) == plain
    assert printed(late + proof) == plain
    assert printed(PROGRAM + proof, "-m", "xotwist", "run") == plain
