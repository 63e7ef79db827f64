"""A genetic algorithm for the knapsack problem: tournaments, one-point crossover and bit flips."""

import random

ITEMS, POPULATION, GENERATIONS = 50, 200, 400
CROSSOVER, MUTATION = 0.9, 0.02

random.seed(1)
weights = [random.randint(1, 30) for _ in range(ITEMS)]
values = [random.randint(1, 100) for _ in range(ITEMS)]
capacity = sum(weights) // 2


def fitness(genome: list[int]) -> int:
    packed = [i for i, gene in enumerate(genome) if gene]
    return sum(values[i] for i in packed) if sum(weights[i] for i in packed) <= capacity else 0


def tournament(scored: list[tuple[int, list[int]]]) -> list[int]:
    return max(random.sample(scored, 3))[1]


def breed(mother: list[int], father: list[int]) -> list[int]:
    cut = random.randint(1, ITEMS - 1) if random.random() < CROSSOVER else ITEMS
    child = mother[:cut] + father[cut:]
    return [1 - gene if random.random() < MUTATION else gene for gene in child]


population = [[random.randint(0, 1) for _ in range(ITEMS)] for _ in range(POPULATION)]
for _ in range(GENERATIONS):
    scored = [(fitness(genome), genome) for genome in population]
    population = [breed(tournament(scored), tournament(scored)) for _ in range(POPULATION)]

print("best value:", max(map(fitness, population)), "total:", sum(map(fitness, population)))
