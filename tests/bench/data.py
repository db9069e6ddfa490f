"""The benchmark's input files. Each is made from a fixed seed when it is first asked for."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

Recipe = Callable[[Path], None]
FOLDER = Path(os.environ.get("PLA_BENCH_DIR", Path(tempfile.gettempdir()) / "pla-bench"))


def shell(command: str) -> Recipe:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            subprocess.run(command, shell=True, check=True, stdout=file, cwd=FOLDER)

    return write


def table(rows: int, spelling: str, width: int = 20) -> Recipe:
    """Uniform features, a random plane, and 5% of the labels flipped."""

    def write(path: Path) -> None:
        random = np.random.default_rng(rows)
        x = random.uniform(-1, 1, (rows, width))
        y = np.where(x @ random.normal(size=width) > 0.2, 1, -1)
        y[random.random(rows) < 0.05] *= -1
        label = "%d" if spelling == "%.6f" else spelling
        np.savetxt(path, np.column_stack([x, y]), fmt=[spelling] * width + [label])

    return write


def images(path: Path) -> None:
    """Ten overlapping classes of 784 integers up to 255, about half of them zero."""
    random = np.random.default_rng(3)
    centres = random.normal(0, 60, 784) + random.normal(0, 9, (10, 784))
    y = random.integers(0, 10, 60_000)
    x = np.clip(centres[y] + random.normal(0, 80, (60_000, 784)), 0, 255)
    np.savetxt(path, np.column_stack([x, y]), fmt="%d")


def noisy_classes(path: Path) -> None:
    """Thirty normal features, ten random planes, and 10% of the labels drawn at random."""
    random = np.random.default_rng(5)
    x = random.normal(size=(20_000, 30))
    y = (x @ random.normal(size=(30, 10))).argmax(axis=1)
    y = np.where(random.random(len(y)) < 0.1, random.integers(0, 10, len(y)), y)
    np.savetxt(path, np.column_stack([x, y]), fmt=["%.6f"] * 30 + ["%d"])


def sales(path: Path) -> None:
    """A million sales over five years, each with a time to the minute, a price and a shop."""
    random = np.random.default_rng(6)
    minutes = random.integers(0, 5 * 365 * 1440, 1_000_000).astype("timedelta64[m]")
    times = np.datetime_as_string(np.datetime64("2020-01-01") + minutes)
    prices = random.lognormal(5, 1.5, len(times))
    with path.open("w") as file:
        file.write("when,price,shop,returned\n")
        for time, price in zip(times.tolist(), prices.tolist(), strict=True):
            label = "yes" if price * random.random() > 200 else "no"
            file.write(f'{time[:10]} {time[11:]},"${price:,.2f}",s{random.integers(8)},{label}\n')


def sparse(rows: int, pairs: int, width: int, noise: float = 0, classes: int = 2) -> Recipe:
    """Two classes are parted by a random plane, but for the noise. More are drawn at random."""

    def write(path: Path) -> None:
        random = np.random.default_rng(4)
        truth = random.normal(size=width + 1)
        with path.open("w") as file:
            for _ in range(rows):
                indexes = np.sort(random.choice(width, pairs, replace=False)) + 1
                values = random.random(pairs)
                label = 1 if (truth[indexes] @ values > 0) != (random.random() < noise) else -1
                text = " ".join(map("{}:{:.4f}".format, indexes.tolist(), values.tolist()))
                file.write(f"{label if classes == 2 else random.integers(classes)} {text}\n")

    return write


def public(name: str) -> Path:
    return Path(os.environ.get("PLA_DATA", "")).resolve() / name


def repeated(name: str, times: int) -> Recipe:
    def write(path: Path) -> None:
        path.write_bytes((public(name).read_bytes().rstrip() + b"\n") * times)

    return write


NAMES = ",".join(f"x{j}" for j in range(20))
RECIPES: dict[str, Recipe] = {
    "main": table(1_000_000, "%.6f"),
    "main.csv": shell(f"echo {NAMES},kind; sed 's/ -1$/ ham/; s/ 1$/ spam/' main | tr ' ' ,"),
    "main.w": shell("plaaug main | platrain -e 1 -a"),
    "savetxt": table(300_000, "%.18e"),
    "long": shell("plagen -n 100000 -d 50 --margin 0.003"),
    "noisy": table(100_000, "%.6f"),
    "small": table(400, "%.6f"),
    "bins": table(100_000, "%.6f", 24),
    "sales": sales,
    "images": images,
    "noisy-classes": noisy_classes,
    "sparse": sparse(300_000, 75, 50_000),
    "sparse.vw": shell("sed 's/ / | /' sparse"),
    "sparse-noisy": sparse(30_000, 30, 50_000, noise=0.1),
    "sparse-wide": sparse(5_000, 25, 200_000),
    "sparse-classes": sparse(20_000, 15, 1_000_000, classes=300),
    "sonar": repeated("sonar.all-data", 1),
    "adult": repeated("adult.data", 20),
    "sms": repeated("sms.tsv", 50),
}


def need(name: str) -> str:
    """Returns the file's path, after making it and the file that it is derived from."""
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        if path.suffix:
            need(path.stem)
        partial = FOLDER / "partial"
        RECIPES[name](partial)
        partial.rename(path)
    return str(path)
