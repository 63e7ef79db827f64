"""rvs of the multivariate distributions."""

FUNCTIONS = ()
