"""Differential evolution on Rosenbrock's function."""

from scipy import optimize

result = optimize.differential_evolution(optimize.rosen, [(0, 2)] * 5, maxiter=100, rng=1)
print(result.x.tolist(), result.nfev)
