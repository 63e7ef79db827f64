"""A user's subclasses. The pickles in saved/ name this module."""

import xotwist as xt


class Dice(xt.stdlib.Random):
    pass


class Legacy(xt.random.RandomState):
    pass


class Modern(xt.random.Generator):
    pass


class Labelled(xt.Xoshiro256):
    pass
