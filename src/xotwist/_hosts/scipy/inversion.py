"""Draws by the inverse of a distribution function: truncnorm, and rv_discrete(values=...)."""

FUNCTIONS = ()
