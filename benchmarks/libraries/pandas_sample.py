"""A bootstrap with DataFrame.sample, and a seed for each resample."""

import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
survey = pd.DataFrame({"age": rng.integers(18, 90, 2000), "income": rng.lognormal(10, 1, 2000)})
means = [survey.sample(frac=1, replace=True, random_state=i)["income"].mean() for i in range(1000)]
print(np.quantile(means, [0.025, 0.975]).tolist())
