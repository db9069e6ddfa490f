"""The benchmark's input files. Each is made from a fixed seed when it is first asked for."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

FOLDER = Path(os.environ.get("PLA_BENCH_DIR", Path(tempfile.gettempdir()) / "pla-bench"))


def shell(command: str) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            subprocess.run(command, shell=True, check=True, stdout=file, cwd=FOLDER)

    return write


def table(rows: int, spelling: str) -> Callable[[Path], None]:
    """Twenty uniform features, a random plane, and 5% of the labels flipped."""

    def write(path: Path) -> None:
        random = np.random.default_rng(rows)
        x = random.uniform(-1, 1, (rows, 20))
        y = np.where(x @ random.normal(size=20) > 0.2, 1, -1)
        y[random.random(rows) < 0.05] *= -1
        label = "%d" if spelling == "%.6f" else spelling
        np.savetxt(path, np.column_stack([x, y]), fmt=[spelling] * 20 + [label])

    return write


def images(path: Path) -> None:
    """Ten overlapping classes of 784 integers up to 255, about half of them zero."""
    random = np.random.default_rng(3)
    centres = random.normal(0, 60, 784) + random.normal(0, 9, (10, 784))
    y = random.integers(0, 10, 60_000)
    x = np.clip(centres[y] + random.normal(0, 80, (60_000, 784)), 0, 255)
    np.savetxt(path, np.column_stack([x, y]), fmt="%d")


def sparse(path: Path) -> None:
    random = np.random.default_rng(4)
    truth = random.normal(size=50_001)
    with path.open("w") as file:
        for _ in range(300_000):
            indexes = np.sort(random.choice(50_000, 75, replace=False)) + 1
            values = random.random(75)
            pairs = " ".join(map("{}:{:.4f}".format, indexes.tolist(), values.tolist()))
            file.write(f"{1 if truth[indexes] @ values > 0 else -1} {pairs}\n")


def sonar(path: Path) -> None:
    path.write_bytes((Path(os.environ.get("PLA_DATA", "")) / "sonar.all-data").read_bytes())


NAMES = ",".join(f"x{j}" for j in range(20))
RECIPES: dict[str, Callable[[Path], None]] = {
    "main": table(1_000_000, "%.6f"),
    "main.csv": shell(f"echo {NAMES},kind; sed 's/ -1$/ ham/; s/ 1$/ spam/' main | tr ' ' ,"),
    "main.w": shell("plaaug main | platrain -e 1 -a"),
    "savetxt": table(300_000, "%.18e"),
    "long": shell("plagen -n 100000 -d 50 --margin 0.003"),
    "noisy": table(100_000, "%.6f"),
    "small": table(400, "%.6f"),
    "images": images,
    "sparse": sparse,
    "sparse.vw": shell("sed 's/ / | /' sparse"),
    "sonar": sonar,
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
