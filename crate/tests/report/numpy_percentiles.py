"""Writes numpy_percentiles.json, the values that our percentiles are held to. Needs NumPy."""

import json
from pathlib import Path

import numpy as np

PERCENTS = [0, 5, 50, 90, 95, 99, 99.9, 100]

rng = np.random.default_rng(7)
samples = [rng.lognormal(6, 0.8, size).round(1) for size in (1, 2, 3, 4, 7, 20, 21, 100, 101, 333)]
samples.append(rng.integers(0, 4, 50).astype(float))  # many ties
samples.append(rng.uniform(-1e-3, 1e6, 40))  # every digit in use

cases = [{"values": values.tolist(), "percentiles": np.percentile(values, PERCENTS).tolist()} for values in samples]
lines = ",\n".join(json.dumps(case) for case in cases)
Path(__file__).with_suffix(".json").write_text(
    f'{{"numpy": "{np.__version__}", "percents": {PERCENTS}, "cases": [\n{lines}\n]}}\n'
)
