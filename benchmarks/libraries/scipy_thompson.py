"""Thompson sampling of five arms, with a posterior that is frozen anew at each step."""

import numpy as np
from scipy import stats

np.random.seed(1)
chances = [0.1, 0.25, 0.3, 0.45, 0.5]
wins, losses = np.zeros(5), np.zeros(5)
for _ in range(400):
    samples = [stats.beta(1 + wins[arm], 1 + losses[arm]).rvs() for arm in range(5)]
    arm = np.argmax(samples)
    reward = stats.bernoulli.rvs(chances[arm])
    wins[arm] += reward
    losses[arm] += 1 - reward
print(wins.tolist(), losses.tolist())
