"""An ensemble of SEIR epidemics, by tau-leaping."""

import numpy as np

POPULATION, RUNS, DAYS, TAU = 100_000, 7000, 200, 0.25
CONTACT, ONSET, RECOVERY = 0.4, 0.25, 0.15

rng = np.random.default_rng(1)
susceptible = np.full(RUNS, POPULATION - 10)
exposed = np.zeros(RUNS, dtype=int)
infectious = np.full(RUNS, 10)
peak = infectious.copy()
for _ in range(int(DAYS / TAU)):
    force = CONTACT * infectious / POPULATION
    infections = np.minimum(rng.poisson(force * susceptible * TAU), susceptible)
    onsets = np.minimum(rng.poisson(ONSET * exposed * TAU), exposed)
    recoveries = np.minimum(rng.poisson(RECOVERY * infectious * TAU), infectious)
    susceptible -= infections
    exposed += infections - onsets
    infectious += onsets - recoveries
    peak = np.maximum(peak, infectious)

print("mean peak:", peak.mean(), "attack rate:", 1 - susceptible.mean() / POPULATION)
