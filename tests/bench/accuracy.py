"""Accuracy on unseen rows: plafit against scikit-learn, all with default settings.

Row i of a file is held out in fold i mod 5. plaencode is fitted to the other rows, and every
learner gets its columns. For the peers, those that are not 0/1 are standardised first.
"""

import io
import subprocess
from typing import Any

import numpy as np

from data import FOLDER, public
from peers import Array, module

FOLDS = 5
# The name, the file, whether it has a header, and the options that say where the label is.
SETS = [
    ("titanic", "titanic-train.csv", True, "-l Survived -x PassengerId,Name,Ticket"),
    ("penguins", "penguins.csv", True, "-l 1"),
    ("adult", "adult.data", False, ""),
    ("sms", "sms.tsv", False, "-l 1 --text 2"),
    ("heart", "heart_scale", False, None),
    ("optdigits", "optdigits.tra", False, ""),
    ("wine", "wine.csv", False, ""),
    ("pima", "pima-indians-diabetes.csv", False, ""),
    ("ionosphere", "ionosphere.data", False, ""),
    ("sonar", "sonar.all-data", False, ""),
    ("wdbc", "wdbc.data", False, "-l 2 -x 1"),
    ("banknote", "data_banknote_authentication.txt", False, ""),
    ("iris", "iris.data", False, ""),
]
PEERS = ["linear_model.Perceptron", "svm.LinearSVC", "linear_model.LogisticRegression"]


def pipe(command: str, text: bytes) -> bytes:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        input=text,
        check=True,
        stdout=subprocess.PIPE,
        cwd=FOLDER,
    )
    return done.stdout


def arrays(text: bytes) -> tuple[Array, Array]:
    """Reads the rows that plaencode writes, dense or sparse."""
    lines = text.decode().splitlines()
    rows = [line.split("#")[0].split() for line in lines if not line.startswith("#")]
    if ":" not in rows[0][1]:
        return np.array([row[:-1] for row in rows], float), np.array([row[-1] for row in rows])
    pairs = "".join(" ".join(["0", *row[1:], "\n"]) for row in rows).encode()
    x = module("sklearn.datasets").load_svmlight_file(io.BytesIO(pairs), zero_based=False)[0]
    return x.toarray(), np.array([row[0] for row in rows])


def learner(name: str) -> Any:
    package, kind = name.split(".")
    return getattr(module(f"sklearn.{package}"), kind)(random_state=0)


def count_errors(train: bytes, test: bytes) -> list[int]:
    """Of each peer, and then of plafit."""
    x, y = arrays(train + test)
    size = sum(not line.startswith(b"#") for line in train.splitlines())
    numeric = ((x[:size] != 0) & (x[:size] != 1)).any(axis=0)
    if numeric.any():
        scaler = module("sklearn.preprocessing").StandardScaler().fit(x[:size, numeric])
        x[:, numeric] = scaler.transform(x[:, numeric])
    errors = [
        int(np.sum(learner(name).fit(x[:size], y[:size]).predict(x[size:]) != y[size:]))
        for name in PEERS
    ]
    pipe("plaaug | plafit > fitted", train)
    return [*errors, int(pipe("plaaug | plaerr -c fitted", test))]


def accuracies(file: str, has_header: bool, options: str | None) -> Array:
    lines = [line + b"\n" for line in public(file).read_bytes().splitlines() if line.strip()]
    header = lines.pop(0) if has_header else b""
    errors = np.zeros(len(PEERS) + 1)
    for fold in range(FOLDS):
        train = header + b"".join(line for i, line in enumerate(lines) if i % FOLDS != fold)
        test = header + b"".join(lines[fold::FOLDS])
        # A sparse file needs no encoding.
        if options is not None:
            train = pipe(f"plaencode --save encoding {options}", train)
            test = pipe("plaencode --restore encoding", test)
        errors += count_errors(train, test)
    return 100 - 100 * errors / len(lines)


def show(name: str, figures: Array) -> None:
    print(f"{name:14}" + "".join(f"{figure:12.1f}" for figure in figures), flush=True)


def compare() -> None:
    print(f"{'% right':14}{'Perceptron':>12}{'LinearSVC':>12}{'logistic':>12}{'plafit':>12}")
    table = []
    for name, file, has_header, options in SETS:
        table.append(accuracies(file, has_header, options))
        show(name, table[-1])
    show("mean", np.mean(table, axis=0))
