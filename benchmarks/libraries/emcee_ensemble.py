"""emcee's ensemble sampler on a normal distribution."""

import emcee
import numpy as np

np.random.seed(1)
sampler = emcee.EnsembleSampler(32, 5, lambda x: -0.5 * (x**2).sum(axis=1), vectorize=True)
sampler.run_mcmc(np.random.randn(32, 5), 1500)
print(sampler.get_chain(flat=True).std(axis=0).tolist())
