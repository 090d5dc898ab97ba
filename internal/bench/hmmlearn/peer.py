"""Times hmmlearn on request: one JSON line in, one JSON line out."""
import json
import sys
import time

import hmmlearn
import numpy as np
from hmmlearn.hmm import CategoricalHMM

for line in sys.stdin:
    request = json.loads(line)
    if request["Tables"]:
        tables = request["Tables"]
        observations = np.array(request["O"]).reshape(-1, 1)
    states = len(tables["Pi"])
    model = CategoricalHMM(states, implementation=request["Mode"])
    model.startprob_ = np.array(tables["Pi"])
    model.transmat_, model.emissionprob_ = (np.array(tables[k]).reshape(states, -1) for k in ("A", "B"))
    run = model.decode if request["Viterbi"] else model.score_samples
    started = time.perf_counter()
    log_probability, result = run(observations)
    seconds = time.perf_counter() - started
    print(json.dumps({
        "Version": hmmlearn.__version__,
        "Seconds": seconds,
        "LogProbability": log_probability,
        "Total": 0 if request["Viterbi"] else result[:, 0].sum(),
    }), flush=True)
