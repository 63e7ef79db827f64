"""A program for PyInstaller to build. It reaches what xotwist imports only by name."""

import os
import pickle
import random
import tempfile

import numpy as np

import xotwist as xt

print(xt.Xoshiro256(1).gaussian(3), xt.MT19937(1).uniform())
print(xt.streams(1, "frozen", 0, range(3)).generator().poisson(9))
print(xt.stdlib.Random(1).gauss(), xt.random.default_rng(1).normal(size=10**6, workers=2)[-1])

study = {
    "engine": xt.Xoshiro256(1),
    "generator": np.random.default_rng(1),
    "legacy": np.random.RandomState(1),
    "random": random.Random(1),
}
with tempfile.TemporaryDirectory() as folder:
    xt.save(os.path.join(folder, "study.json"), study)
    loaded = pickle.loads(pickle.dumps(xt.load(os.path.join(folder, "study.json"))))
print(loaded.pop("engine").uniform(), [generator.random() for generator in loaded.values()])

with xt.install(), xt.profile() as report:
    print(random.Random(1).randint(1, 100), np.random.default_rng(1).gamma(2.0))
assert {"Random.randint", "Generator.gamma"} <= {row.method for row in report.rows}, report
assert not any(row.passed_on for row in report.rows), report
