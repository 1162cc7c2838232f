"""python in_copying.py CASE SIZE. One copy of what a case of in_otolith.py is handed or uploads."""

import sys

import numpy as np
from shared import rows, workload

BYTES_EACH = {"cloth": 24, "cloud": 12, "colored_cloud": 48, "video": 3, "recorded_batch": 12}

if __name__ == "__main__":
    sources = rows(int(sys.argv[2]), "u1", BYTES_EACH[sys.argv[1]])
    target = sources[0].copy()
    workload.measure(lambda phase: np.copyto(target, sources[phase]), lambda: None, None)
