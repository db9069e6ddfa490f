"""What each peer does for each job, from text to result. Imports are made before any timing."""

import importlib
import subprocess
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data import FOLDER

Array = NDArray[Any]
OUTPUT = str(FOLDER / "peer-output")
POCKET_UPDATES = 10_000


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


def read_sparse(path: str) -> tuple[Any, Array]:
    """Column 0, which the files leave empty, becomes the bias."""
    x, y = module("sklearn.datasets").load_svmlight_file(path, zero_based=True)
    x = module("scipy.sparse").hstack([np.ones((len(y), 1)), x[:, 1:]], format="csr")
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return x, y


def pick(random: np.random.Generator, wrong: Array) -> int:
    row = random.integers(len(wrong))
    while not wrong[row]:
        row = random.integers(len(wrong))
    return int(row)


def pocket(x: Any, y: Array) -> int:
    """Scores every row after each update, with one matrix product."""
    is_dense = isinstance(x, np.ndarray)
    signed: Any = np.asfortranarray(x * y[:, None]) if is_dense else x.multiply(y[:, None]).tocsr()
    random = np.random.default_rng(1)
    weights, fewest = np.zeros(x.shape[1]), len(y)
    for _ in range(POCKET_UPDATES):
        wrong = signed @ weights <= 0
        fewest = min(fewest, int(np.count_nonzero(wrong)))
        row = pick(random, wrong)
        if is_dense:
            weights += signed[row]
        else:
            span = slice(signed.indptr[row], signed.indptr[row + 1])
            weights[signed.indices[span]] += signed.data[span]
    return fewest


def multiclass_pocket(x: Array, y: Array) -> int:
    """Keeps every score, and after an update changes only those of its two classes."""
    random = np.random.default_rng(1)
    x, rows = np.asfortranarray(x), np.arange(len(y))
    scores, fewest = np.zeros((y.max() + 1, len(y))), len(y)
    scores[0] = 1e-9
    for _ in range(POCKET_UPDATES):
        wrong = scores[y, rows] < scores.max(axis=0)
        fewest = min(fewest, int(np.count_nonzero(wrong)))
        row = pick(random, wrong)
        change = x @ x[row]
        scores[scores[:, row].argmax()] -= change
        scores[y[row]] += change
    return fewest


def averaged_sgd(x: Any, y: Any) -> None:
    learner = module("sklearn.linear_model").SGDClassifier(average=True, max_iter=10, tol=None)
    learner.fit(x, y)


def fit_table(path: str, separator: str) -> None:
    """Numbers are standardised, and words become dummies. The label is last."""
    polars = module("polars")
    frame = polars.read_csv(path, separator=separator, has_header=False)
    labels = frame.drop_in_place(frame.columns[-1])
    # After ", " polars takes numbers for text, so those columns are cast.
    for name in frame.select(polars.col(polars.String)).columns:
        if frame[0, name].strip().isdigit():
            frame = frame.with_columns(polars.col(name).str.strip_chars().cast(polars.Float64))
    words = frame.select(polars.col(polars.String))
    scaler = module("sklearn.preprocessing").StandardScaler(copy=False)
    x = scaler.fit_transform(frame.drop(words.columns).to_numpy(order="c", writable=True))
    if words.width:
        x = np.hstack([x, words.to_dummies().to_numpy()])
    averaged_sgd(x, (labels == labels.max()).to_numpy())


def fit_sales(path: str) -> None:
    """The time and the price become the columns that plaencode makes of them."""
    polars = module("polars")
    frame = polars.read_csv(path)
    when = frame["when"].str.to_datetime("%Y-%m-%d %H:%M").dt
    price = frame["price"].str.replace_all("[$,]", "").cast(polars.Float64)
    numbers = np.column_stack([when.year(), price])
    levels = polars.DataFrame(
        {"month": when.month(), "weekday": when.weekday(), "hour": when.hour(), "": frame["shop"]}
    )
    scaler = module("sklearn.preprocessing").StandardScaler(copy=False)
    x = np.hstack([scaler.fit_transform(numbers), levels.to_dummies().to_numpy()])
    averaged_sgd(x, (frame["returned"] == "yes").to_numpy())


def fit_trees(path: str) -> None:
    module("sklearn.ensemble").HistGradientBoostingClassifier().fit(*read(path))


def fit_text(path: str) -> None:
    frame = module("polars").read_csv(path, separator="\t", has_header=False, quote_char=None)
    counter = module("sklearn.feature_extraction.text").CountVectorizer(binary=True)
    averaged_sgd(counter.fit_transform(frame[:, 1]), (frame[:, 0] == "spam").to_numpy())


def vowpal_wabbit(path: str) -> None:
    arguments = ["-d", path, "--quiet", "--loss_function", "hinge", "--sgd"]
    module("vowpalwabbit").Workspace(arg_list=arguments).finish()


def liblinear(path: str, options: str) -> None:
    subprocess.run(["liblinear-train", "-q", "-s", "3", *options.split(), path, OUTPUT], check=True)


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
