"""Accuracy on unseen rows: plafit against scikit-learn, all with default settings.

plaencode makes the columns from the whole table, without its labels. The rows are then shuffled
into five folds, and every learner gets the same ones. For logistic regression, columns that are
not 0/1 are standardised first.
"""

import csv
import io
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from data import FOLDER, public
from peers import Array, module

FOLDS = 5
BINS = 16
# The file, and the options that say where the label is. A sparse file is made dense first.
SETS = [
    ("titanic-train.csv", "-l Survived -x PassengerId,Name,Ticket"),
    ("penguins.csv", "-l 1"),
    ("adult.data", ""),
    ("sms.tsv", "-l 1 --text 2"),
    ("heart_scale", ""),
    ("optdigits.tra", ""),
    ("wine.csv", ""),
    ("pima-indians-diabetes.csv", ""),
    ("ionosphere.data", ""),
    ("sonar.all-data", ""),
    ("wdbc.data", "-l 2 -x 1"),
    ("data_banknote_authentication.txt", ""),
    ("iris.data", ""),
]
LEARNERS = ["logistic", "trees", "plafit", "with bins"]


def pipe(command: str, text: bytes) -> bytes:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        input=text,
        check=True,
        capture_output=True,
        cwd=FOLDER,
    )
    return done.stdout


def read_sparse(text: bytes) -> tuple[Array, Array]:
    x, y = module("sklearn.datasets").load_svmlight_file(io.BytesIO(text), zero_based=False)
    return x.toarray(), y


def encode(path: Path, options: str) -> list[bytes]:
    """The table as sparse rows, with its classes numbered from 0."""
    text = path.read_bytes()
    if path.name == "heart_scale":
        text = "".join(
            f"{' '.join(map(str, x))} {y}\n" for x, y in zip(*read_sparse(text), strict=True)
        ).encode()
    rows = pipe(f"plaencode --save encoding --sparse {options}", text).decode("latin-1")
    cells = [row for row in csv.reader(io.StringIO(rows), delimiter=" ") if row[0] != "#"]
    labels = sorted({row[0] for row in cells})
    return [" ".join([str(labels.index(row[0])), *row[1:]]).encode() + b"\n" for row in cells]


def peer_chances(model: Any, x: Array, y: Array, held: Array) -> Array:
    chances = np.zeros((held.sum(), int(y.max()) + 1))
    model.fit(x[~held], y[~held])
    chances[:, model.classes_.astype(int)] = model.predict_proba(x[held])
    return chances


def logistic(x: Array, y: Array, held: Array) -> Array:
    x = x.copy()
    numeric = ((x != 0) & (x != 1)).any(axis=0)
    if numeric.any():
        scaler = module("sklearn.preprocessing").StandardScaler().fit(x[~held][:, numeric])
        x[:, numeric] = scaler.transform(x[:, numeric])
    model = module("sklearn.linear_model").LogisticRegression(max_iter=1000)
    return peer_chances(model, x, y, held)


def trees(x: Array, y: Array, held: Array) -> Array:
    model = module("sklearn.ensemble").HistGradientBoostingClassifier(random_state=0)
    # A leaf needs 20 rows, so rarer columns would only take time.
    return peer_chances(model, x[:, (x != 0).sum(axis=0) >= min(20, len(x) // 4)], y, held)


def plafit(rows: list[bytes], y: Array, held: Array) -> Array:
    labels = ",".join(map(str, range(int(y.max()) + 1)))
    train = b"".join(row for row, out in zip(rows, held, strict=True) if not out)
    test = b"".join(row for row, out in zip(rows, held, strict=True) if out)
    pipe(f"plaaug | plafit -L {labels} > fitted", train)
    lines = pipe("plaaug | plapredict --probability fitted", test)
    chances: Array = np.loadtxt(io.BytesIO(lines), ndmin=2)[:, 1:]
    return np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances


def measure(path: Path, options: str) -> Array:
    """Each learner's percentage right, and then each one's log loss."""
    rows, binned = encode(path, options), encode(path, f"{options} --bins {BINS}")
    x, y = read_sparse(b"".join(rows))
    fold_of = np.random.default_rng(1).permutation(len(y)) % FOLDS
    sums = np.zeros((2, len(LEARNERS)))
    for fold in range(FOLDS):
        held = fold_of == fold
        truth = y[held].astype(int)
        answers = [logistic(x, y, held), trees(x, y, held)]
        for k, chances in enumerate([*answers, plafit(rows, y, held), plafit(binned, y, held)]):
            sums[0, k] += 100 * np.sum(chances.argmax(axis=1) == truth)
            sums[1, k] -= np.log(chances[np.arange(len(truth)), truth].clip(1e-6)).sum()
    return sums / len(y)


def more_tables() -> list[tuple[Path, str]]:
    """Those that tables.tsv lists in PLA_TABLES, by the columns file and options."""
    if "PLA_TABLES" not in os.environ:
        return []
    folder = Path(os.environ["PLA_TABLES"]).resolve()
    with open(folder / "tables.tsv", encoding="utf-8") as index:
        tables = csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(folder / table["file"], table["options"]) for table in tables]


def show(name: str, figures: Array) -> None:
    accuracies = "".join(f"{figure:10.2f}" for figure in figures[0])
    losses = "".join(f"{figure:10.3f}" for figure in figures[1])
    print(f"{name[:20]:20}{accuracies}{losses}", flush=True)


def compare() -> None:
    print(f"{'% right; log loss':20}" + "".join(f"{name:>10}" for name in 2 * LEARNERS))
    table = []
    for group in [(public(file), options) for file, options in SETS], more_tables():
        for path, options in group:
            try:
                table.append(measure(path, options))
                show(path.name, table[-1])
            except subprocess.CalledProcessError as error:
                print(f"{shlex.quote(path.name)}: {error.stderr.decode().splitlines()[-1]}")
        show(f"mean of {len(table)}", np.mean(table, axis=0))
