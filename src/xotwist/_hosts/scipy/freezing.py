"""Freezing a distribution."""

FUNCTIONS = ()
