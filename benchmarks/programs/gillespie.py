"""Gene expression, one reaction at a time, by Gillespie's direct method."""

import numpy as np

# Transcription, translation, and the decay of RNA and of protein.
CHANGES = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
END = 700.0

rng = np.random.default_rng(1)
state = np.array([0, 0])
time, area, events = 0.0, 0.0, 0
while time < END:
    rna, protein = state
    propensities = np.array([5.0, 4.0 * rna, 0.5 * rna, 0.2 * protein])
    total = propensities.sum()
    wait = rng.exponential(1 / total)
    reaction = rng.choice(len(CHANGES), p=propensities / total)
    time += wait
    area += protein * wait
    state += CHANGES[reaction]
    events += 1

print("events:", events, "mean protein:", area / time)
