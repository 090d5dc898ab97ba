"""Train and tag with python-crfsuite on attributes that are already expanded.

Usage: peer.py TRAIN TEST MODEL C2. The files have a token a line (its label, then its
attributes, between tabs) and an empty line after each sentence. Prints JSON.
"""
import importlib.metadata
import json
import statistics
import sys
import time

import pycrfsuite


def sentences(path):
    rows = []
    with open(path, encoding="utf-8", newline="\n") as lines:
        for line in lines:
            if line != "\n":
                rows.append(line[:-1].split("\t"))
                continue
            yield pycrfsuite.ItemSequence([row[1:] for row in rows]), [row[0] for row in rows]
            rows = []


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def speed(tagger, path):
    items = [x for x, _ in sentences(path)]
    taken = statistics.median(seconds(lambda: [tagger.tag(x) for x in items]) for _ in range(5))
    return sum(map(len, items)) / taken


train, test, model, c2 = sys.argv[1:]
trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0, "c2": float(c2)}, verbose=False)
for x, y in sentences(train):
    trainer.append(x, y)
training = seconds(lambda: trainer.train(model))
tagger = pycrfsuite.Tagger()
tagger.open(model)
json.dump({
    "Version": importlib.metadata.version("python-crfsuite"),
    "Seconds": [training],
    "Weights": trainer.logparser.featgen_num_features,
    "Loss": trainer.logparser.last_iteration["loss"],
    "Speed": speed(tagger, test),
    "Predicted": [tagger.tag(x) for x, _ in sentences(test)],
}, sys.stdout)
