"""A queue with two servers in SimPy."""

import random
from collections.abc import Iterator

import simpy

random.seed(1)
env = simpy.Environment()
counter, waits = simpy.Resource(env, capacity=2), []


def customer() -> Iterator[simpy.Event]:
    arrived = env.now
    with counter.request() as turn:
        yield turn
        waits.append(env.now - arrived)
        yield env.timeout(random.gammavariate(2, 0.8))


def arrivals() -> Iterator[simpy.Event]:
    while True:
        yield env.timeout(random.expovariate(1))
        env.process(customer())


env.process(arrivals())
env.run(until=25_000)
print(len(waits), sum(waits) / len(waits))
