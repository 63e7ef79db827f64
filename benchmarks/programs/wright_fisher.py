"""Drift, selection and mutation at many independent loci, in the Wright-Fisher model."""

import numpy as np

COPIES, LOCI, GENERATIONS = 2000, 10_000, 1000
SELECTION, MUTATION = 0.002, 1e-4

np.random.seed(1)
frequency = np.full(LOCI, 0.2)
for _ in range(GENERATIONS):
    selected = frequency * (1 + SELECTION) / (1 + SELECTION * frequency)
    mutated = selected * (1 - MUTATION) + (1 - selected) * MUTATION
    frequency = np.random.binomial(COPIES, mutated) / COPIES

print("mean frequency:", frequency.mean())
print("heterozygosity:", np.mean(2 * frequency * (1 - frequency)))
