"""The price of an Asian call option under Merton's jump diffusion."""

import numpy as np

SPOT, STRIKE, RATE, VOLATILITY = 100.0, 105.0, 0.03, 0.2
JUMPS_A_YEAR, JUMP_MEAN, JUMP_SIGMA = 0.75, -0.1, 0.15
PATHS, DAYS = 100_000, 252

rng = np.random.default_rng(1)
dt = 1 / DAYS
compensation = JUMPS_A_YEAR * (np.exp(JUMP_MEAN + JUMP_SIGMA**2 / 2) - 1)
drift = (RATE - VOLATILITY**2 / 2 - compensation) * dt

price = np.full(PATHS, SPOT)
total = np.zeros(PATHS)
for _ in range(DAYS):
    diffusion = VOLATILITY * np.sqrt(dt) * rng.standard_normal(PATHS)
    counts = rng.poisson(JUMPS_A_YEAR * dt, PATHS)
    jumps = rng.normal(counts * JUMP_MEAN, np.sqrt(counts) * JUMP_SIGMA)
    price *= np.exp(drift + diffusion + jumps)
    total += price

payoffs = np.exp(-RATE) * np.maximum(total / DAYS - STRIKE, 0)
print("price:", payoffs.mean(), "+-", payoffs.std() / np.sqrt(PATHS))
