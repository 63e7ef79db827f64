"""A random agent in gymnasium's CartPole."""

import gymnasium as gym

env = gym.make("CartPole-v1")
env.action_space.seed(1)
steps = 0
for episode in range(1000):
    env.reset(seed=episode)
    ended = False
    while not ended:
        _, _, terminated, truncated, _ = env.step(env.action_space.sample())
        ended, steps = terminated or truncated, steps + 1
print(steps)
