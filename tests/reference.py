"""Slow, obvious models of every stream. They use nothing of xotwist."""

import math
import random

MASK32, MASK64 = 2**32 - 1, 2**64 - 1
PHI = 0x9E3779B97F4A7C15


def splitmix64(y):
    z = (y + PHI) & MASK64
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK64
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK64
    return z ^ z >> 31


def fnv1a64(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = ((value ^ byte) * 0x100000001B3) & MASK64
    return value


def stream_seed(base, name, condition, trial):
    return splitmix64(splitmix64(splitmix64(base ^ fnv1a64(name.encode())) ^ condition) ^ trial)


def rotl(x, k):
    return (x << k | x >> (64 - k)) & MASK64


class Draws:
    def uniform32(self):
        return (self.next_u32() >> 8) / 2**24

    def bytes(self, count):
        size = self.word_size
        words = [self.word() for _ in range(-(-count // size))]
        return b"".join(word.to_bytes(size, "little") for word in words)[:count]

    def bit(self):
        return self.next_u64() >> 63

    def below(self, n):
        return min(math.floor(self.uniform() * n), n - 1)

    def phase(self):
        return self.uniform() * 2 * math.pi - math.pi

    def shuffle(self, items):
        for i in range(len(items) - 1, 0, -1):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]

    def polar(self):
        return math.sqrt(-2 * math.log(1 - self.uniform())), 2 * math.pi * self.uniform()

    def gaussian(self):
        radius, angle = self.polar()
        return radius * math.cos(angle)

    def complex_gaussian(self, variance=1.0):
        radius, angle = self.polar()
        r, deviation = radius * float.fromhex("0x1.6a09e667f3bcdp-1"), math.sqrt(variance)
        return complex(r * math.cos(angle) * deviation, r * math.sin(angle) * deviation)

    def gamma(self, a):
        if a < 1:
            u = self.uniform()
            return self.gamma(a + 1) * (1 - u) ** (1 / a)
        d = a - 1 / 3
        c = 1 / math.sqrt(9 * d)
        while True:
            g = self.gaussian()
            t = 1 + c * g
            if t <= 0:
                continue
            v, u = t * t * t, 1 - self.uniform()
            if u < 1 - 0.0331 * g * g * g * g:
                return d * v
            if math.log(u) < 0.5 * g * g + d * (1 - v + math.log(v)):
                return d * v


class Xoshiro256(Draws):
    word_size = 8

    def __init__(self, seed):
        self.s = [splitmix64(seed + i * PHI) for i in range(4)]
        self.half = None

    def word(self):
        s = self.s
        result = rotl(s[1] * 5 & MASK64, 7) * 9 & MASK64
        t = s[1] << 17 & MASK64
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= t
        s[3] = rotl(s[3], 45)
        return result

    next_u64 = word

    def next_u32(self):
        if self.half is None:
            self.half, low = divmod(self.word(), 2**32)
            return low
        high, self.half = self.half, None
        return high

    def uniform(self):
        return (self.word() >> 11) / 2**53

    def state(self):
        return self.s, self.half


class MT19937(Draws):
    """CPython's Twister, set to the state of the 2002 seeding."""

    word_size = 4

    def __init__(self, seed):
        key = [seed]
        for i in range(1, 624):
            key.append((1812433253 * (key[-1] ^ key[-1] >> 30) + i) & MASK32)
        self.twister = random.Random()
        self.twister.setstate((3, (*key, 624), None))

    def word(self):
        return self.twister.getrandbits(32)

    next_u32 = word

    def next_u64(self):
        return self.word() << 32 | self.word()

    def uniform(self):
        return ((self.word() >> 5) * 2**26 + (self.word() >> 6)) / 2**53

    def state(self):
        *key, pos = self.twister.getstate()[1]
        return key, pos
