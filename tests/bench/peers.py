"""What each peer does for each job, from text to result. Imports are made before any timing."""

import importlib
import subprocess
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data import FOLDER

Array = NDArray[Any]
OUTPUT = str(FOLDER / "peer-output")


def module(name: str) -> Any:
    return importlib.import_module(name)


def read(path: str, separator: str = " ", header: bool = False) -> tuple[Array, Array]:
    """Rows in C order with a bias in front, and classes from 0 in the labels' order."""
    polars = module("polars")
    frame = polars.read_csv(path, separator=separator, has_header=header)
    labels = frame.to_series(frame.width - 1)
    if labels.dtype == polars.String:
        labels = labels == labels.max()
    features = frame.select(polars.lit(1.0).alias("bias"), polars.exclude(frame.columns[-1]))
    return features.to_numpy(order="c"), labels.to_numpy()


def perceptron(epochs: int, rows: tuple[Array, Array]) -> Any:
    learner = module("sklearn.linear_model").Perceptron(
        fit_intercept=False, shuffle=False, tol=None, max_iter=epochs, n_jobs=-1
    )
    return learner.fit(*rows)


def mlpack(path: str) -> None:
    x, y = read(path)
    module("mlpack").perceptron(training=x, labels=(y > 0).astype(np.uint64), max_iterations=10)


def pocket(path: str, updates: int) -> None:
    x, y = read(path)
    signed = np.asfortranarray(x * y[:, None])
    random = np.random.default_rng(1)
    weights, fewest = np.zeros(x.shape[1]), len(y)
    for _ in range(updates):
        wrong = signed @ weights <= 0
        fewest = min(fewest, int(np.count_nonzero(wrong)))
        row = random.integers(len(y))
        while not wrong[row]:
            row = random.integers(len(y))
        weights += signed[row]


def vowpal_wabbit(path: str) -> None:
    arguments = ["-d", path, "--quiet", "--loss_function", "hinge", "--sgd"]
    module("vowpalwabbit").Workspace(arg_list=arguments).finish()


def liblinear(path: str) -> None:
    subprocess.run(["liblinear-train", "-q", "-s", "3", "-e", "1e9", path, OUTPUT], check=True)


def predict(path: str, model_path: str) -> tuple[Array, Array]:
    model = module("sklearn.linear_model").Perceptron(fit_intercept=False)
    model.coef_, model.intercept_ = np.loadtxt(model_path, ndmin=2), np.zeros(1)
    model.classes_ = np.array([-1, 1])
    x, y = read(path)
    return model.predict(x), y


def write(x: Array, y: Array | None = None) -> None:
    polars = module("polars")
    frame = polars.from_numpy(x)
    if y is not None:
        frame = frame.with_columns(polars.Series("label", y))
    frame.write_csv(OUTPUT, separator=" ", include_header=False)


def write_predictions(path: str, model_path: str) -> Array:
    predictions = predict(path, model_path)[0]
    write(predictions)
    return predictions


def error(path: str, model_path: str) -> Array:
    return np.array(np.mean(np.not_equal(*predict(path, model_path))))


def transform(path: str, name: str, **settings: bool) -> Array:
    frame = module("polars").read_csv(path, separator=" ", has_header=False)
    transformer = getattr(module("sklearn.preprocessing"), name)(**settings)
    x: Array = transformer.fit_transform(frame[:, :-1].to_numpy())
    write(x, frame[:, -1].to_numpy())
    return x


def generate(rows: int, width: int) -> None:
    random = np.random.default_rng(1)
    x = random.uniform(-1, 1, (width, rows)).round(6).T
    write(x, np.where(x @ random.normal(size=width) > 0, 1, -1))
