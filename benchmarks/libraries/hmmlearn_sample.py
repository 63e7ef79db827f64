"""A long sample from a hidden Markov model."""

import numpy as np
from hmmlearn import hmm

model = hmm.GaussianHMM(n_components=3, covariance_type="full", random_state=1)
model.startprob_ = np.array([0.6, 0.3, 0.1])
model.transmat_ = np.array([[0.7, 0.2, 0.1], [0.3, 0.5, 0.2], [0.3, 0.3, 0.4]])
model.means_ = np.array([[0.0, 0.0], [3.0, -3.0], [5.0, 10.0]])
model.covars_ = np.array([np.eye(2) + share for share in (0.1, 0.5, 0.9)])
observations, states = model.sample(8000)
print(observations.mean(axis=0).tolist(), np.bincount(states))
