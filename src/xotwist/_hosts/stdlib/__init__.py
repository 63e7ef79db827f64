"""CPython's random, as a host."""
