"""Tabulates ln k!, correctly rounded, as far as Generator's hypergeometric looks it up."""

import mpmath as mp
from generated import c_array, publish

COUNT = 126

if __name__ == "__main__":
    mp.mp.dps = 50
    logs = [float(mp.loggamma(k + 1)).hex() for k in range(COUNT)]
    table = c_array("double LOG_FACTORIALS[]", logs)
    publish(__file__, {"csrc/samplers/numpy/generator/log_factorials.h": table})
