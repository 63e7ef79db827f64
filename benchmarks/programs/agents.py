"""An epidemic among agents that wander on a line."""

import random
from typing import Any

AGENTS, DAYS = 200, 20


def simulate(rng: Any) -> list[float]:
    places = [rng.uniform(0, 100) for _ in range(AGENTS)]
    ill_until = [0.0] * AGENTS
    order = list(range(AGENTS))
    for agent in rng.sample(order, 5):
        ill_until[agent] = 3.0
    for day in range(DAYS):
        rng.shuffle(order)
        for agent in order:
            places[agent] += rng.gauss(0.0, 1.0) + rng.randint(-1, 1)
            other = rng.choice(order)
            near = abs(places[agent] - places[other]) < 30
            if near and ill_until[other] > day and rng.random() < 0.6:
                ill_until[agent] = day + rng.expovariate(0.25)
    return places + ill_until


if __name__ == "__main__":
    random.seed(1)
    epidemics = [simulate(random)[AGENTS:] for _ in range(140)]
    reached = [sum(day > 0 for day in ill_until) for ill_until in epidemics]
    print("mean number infected:", sum(reached) / len(reached))
    print("last recovery:", max(map(max, epidemics)))
