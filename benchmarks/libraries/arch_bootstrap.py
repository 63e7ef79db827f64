"""Bootstrap intervals for a Sharpe ratio, from arch."""

import numpy as np
from arch.bootstrap import IIDBootstrap, StationaryBootstrap

returns = np.random.default_rng(1).standard_t(5, 2500) + 0.05
for bootstrap in (IIDBootstrap(returns, seed=1), StationaryBootstrap(12, returns, seed=1)):
    print(bootstrap.conf_int(lambda x: x.mean() / x.std(), 4000).tolist())
