"""scipy.stats, as a host."""

# The host comes first. Under install() its import loads our modules, so none may be half loaded.
__import__("scipy.stats")
