"""Races pla against its peers: `race.py [job ...]`. The method is in pla-speed(7)."""

import importlib.util
import os
import shutil
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

if not importlib.util.find_spec("numpy"):
    sys.exit("skipped every job: the race needs numpy; see man/pla-speed.7")

import numpy as np

import accuracy
import peers
from data import FOLDER, need

OUTPUT = str(FOLDER / "our-output")
ROUNDS = int(os.environ.get("PLA_BENCH_ROUNDS", "5"))
LONG_RUN = 3  # seconds
PEAK = ".build/tests/peak"
SKLEARN = "polars sklearn.linear_model"
PREPROCESSING = "polars sklearn.preprocessing"


@dataclass
class Peer:
    needs: str  # modules, or a program
    run: Callable[[], Any]
    agrees: Callable[[Any], bool] | None = None  # where it follows the same rule


@dataclass
class Job:
    command: str
    rivals: list[Peer]
    repeats: int = 1


def shell(command: str) -> str:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], check=True, capture_output=True, text=True
    )
    return done.stdout


def same_numbers(theirs: Any) -> bool:
    return np.array_equal(np.loadtxt(OUTPUT), theirs)


def same_weights(model: Any) -> bool:
    return same_numbers(model.coef_[0])


def close_rows(theirs: Any) -> bool:
    ours = np.loadtxt(OUTPUT, max_rows=5000)[:, :-1]
    return np.allclose(ours, theirs[:5000], rtol=1e-12, atol=1e-12)


def training(name: str, separator: str = " ", header: bool = False) -> Job:
    path = need(name)
    rival = Peer(
        SKLEARN, lambda: peers.perceptron(10, peers.read(path, separator, header)), same_weights
    )
    return Job(f"cat {path} | plaaug | platrain -e 10", [rival])


def main_pipeline() -> Job:
    job = training("main")
    job.rivals.append(Peer("polars mlpack", lambda: peers.mlpack(need("main"))))
    return job


def portable() -> Job:
    job = training("main")
    job.command = f"export PLA_CPU=portable; {job.command}"
    return job


def convergence(name: str, separator: str) -> Job:
    path = need(name)
    command = f"plaaug {path} | platrain"
    epochs = int(shell(f"{command} --stats -").splitlines()[1].split()[2])
    rival = Peer(
        SKLEARN, lambda: peers.perceptron(epochs, peers.read(path, separator)), same_weights
    )
    return Job(command, [rival])


def pocket(name: str, options: str, needs: str, run: Callable[[str], int]) -> Job:
    path = need(name)
    return Job(f"plaaug {path} | plapocket {options}", [Peer(needs, lambda: run(path))])


def fit(name: str, options: str, run: Callable[[str], None]) -> Job:
    path = need(name)
    command = f"plaencode --save {FOLDER}/encoding {options} {path} | plaaug | plafit"
    return Job(command, [Peer(SKLEARN, lambda: run(path))])


def margin() -> Job:
    path = need("sparse-wide")
    rival = Peer("liblinear-train", lambda: peers.liblinear(path, "-B 1 -c 1e9 -e 1e-6"))
    return Job(f"plaaug {path} | plamargin", [rival])


def sparse_classes() -> Job:
    path = need("sparse-classes")
    rival = Peer("sklearn.linear_model", lambda: peers.perceptron(1, peers.read_sparse(path)))
    return Job(f"plaaug {path} | platrain -m -e 1", [rival])


def multiclass() -> Job:
    path = need("images")
    rival = Peer(SKLEARN, lambda: peers.perceptron(10, peers.read(path)))
    return Job(f"plaaug {path} | platrain -m -e 10", [rival])


def sparse() -> Job:
    path, converted = need("sparse"), need("sparse.vw")
    rivals = [
        Peer("vowpalwabbit", lambda: peers.vowpal_wabbit(converted)),
        Peer("liblinear-train", lambda: peers.liblinear(path, "-e 1e9")),
    ]
    return Job(f"plaaug {path} | platrain -e 1", rivals)


def scoring(tool: str, run: Callable[[str, str], Any]) -> Job:
    path, model = need("main"), need("main.w")
    return Job(
        f"plaaug {path} | {tool} {model}",
        [Peer(SKLEARN, lambda: run(path, model), same_numbers)],
    )


def scale() -> Job:
    path = need("main")
    rival = Peer(PREPROCESSING, lambda: peers.transform(path, "StandardScaler"), close_rows)
    return Job(f"plascale --save {FOLDER}/scaling {path}", [rival])


def phi() -> Job:
    path = need("noisy")
    rival = Peer(
        PREPROCESSING,
        lambda: peers.transform(path, "PolynomialFeatures", include_bias=False),
        close_rows,
    )
    return Job(f"plaphi {path}", [rival])


def small() -> Job:
    path, repeats = need("small"), 200
    cats = loop(f"cat {path} | cat | cat >{peers.OUTPUT}", repeats)
    return Job(
        f"cat {path} | plaaug | platrain -e 10",
        [Peer("cat", lambda: shell(cats))],
        repeats,
    )


JOBS: dict[str, Callable[[], Job]] = {
    "main": main_pipeline,
    "csv": lambda: training("main.csv", ",", header=True),
    "portable": portable,
    "savetxt": lambda: training("savetxt"),
    "long": lambda: convergence("long", " "),
    "sonar": lambda: convergence("sonar", ","),
    "multiclass": multiclass,
    "sparse": sparse,
    "sparse-m": sparse_classes,
    "pocket": lambda: pocket("noisy", "", "polars numpy", lambda p: peers.pocket(*peers.read(p))),
    "pocket-m": lambda: pocket(
        "noisy-classes", "-m", "polars numpy", lambda p: peers.multiclass_pocket(*peers.read(p))
    ),
    "pocket-sparse": lambda: pocket(
        "sparse-noisy", "", "sklearn scipy", lambda p: peers.pocket(*peers.read_sparse(p))
    ),
    "margin": margin,
    "fit": lambda: fit("main", "", lambda path: peers.fit_table(path, " ")),
    "fit-adult": lambda: fit("adult", "", lambda path: peers.fit_table(path, ",")),
    "fit-sms": lambda: fit("sms", "-l 1 --text 2", peers.fit_text),
    "fit-sales": lambda: fit("sales", "", peers.fit_sales),
    "fit-bins": lambda: fit("bins", "--bins 16", peers.fit_trees),
    "predict": lambda: scoring("plapredict", peers.write_predictions),
    "err": lambda: scoring("plaerr", peers.error),
    "scale": scale,
    "phi": phi,
    "gen": lambda: Job(
        "plagen -n 1000000 -d 20", [Peer("polars numpy", lambda: peers.generate(1_000_000, 20))]
    ),
    "small": small,
}


def loop(command: str, repeats: int) -> str:
    return f"for _ in {{1..{repeats}}}; do {command}; done"


def is_present(need_name: str) -> bool:
    try:
        return bool(shutil.which(need_name) or peers.module(need_name))
    except ImportError:
        return False


def timed(run: Callable[[], Any], output: str) -> tuple[float, Any]:
    """Times the second of two runs, unless the first is long.

    Neither side then pays for the other's threads winding down, for emptying an old output, or for
    memory that a virtual machine gave back to its host while the other side ran.
    """
    for _ in range(2):
        if os.path.exists(output):
            os.remove(output)
        start = time.perf_counter()
        result = run()
        seconds = time.perf_counter() - start
        if seconds > LONG_RUN:
            break
    return seconds, result


def megabytes(command: str) -> float:
    """The peak memory of the largest process in a pipeline."""
    return int(shell(f"{PEAK} /dev/stdout bash -c '{command} >/dev/null'")) / 1024


def race(name: str, job: Job, rival: Peer) -> bool:
    """Returns false if the two sides disagree."""
    label = rival.needs.replace(" ", " + ").split(".")[0]
    if not all(map(is_present, rival.needs.split())):
        print(f"{name:14} skipped: {label} is missing")
        return True
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(timed(lambda: shell(loop(f"{job.command} >{OUTPUT}", job.repeats)), OUTPUT)[0])
        seconds, result = timed(rival.run, peers.OUTPUT)
        theirs.append(seconds)
    agrees = rival.agrees(result) if rival.agrees else None
    mine, other = (statistics.median(times) / job.repeats for times in (ours, theirs))
    verdict = {None: "", True: "same answer", False: "DIFFERENT ANSWER"}[agrees]
    print(
        f"{name:14}{mine:8.4f}{megabytes(job.command):6.0f}{other:9.4f}{other / mine:7.1f}"
        f"   {label:18}{verdict}",
        flush=True,
    )
    return agrees is not False


def main() -> int:
    warnings.simplefilter("ignore")
    FOLDER.mkdir(parents=True, exist_ok=True)
    print(shell("platrain --version"), end="")
    print(f"{'job':14}{'pla, s':>8}{'MB':>6}{'peer, s':>9}{'ratio':>7}   peer")
    agreed = True
    for name in sys.argv[1:] or [*JOBS, "accuracy"]:
        try:
            if name == "accuracy":
                accuracy.compare()
                continue
            job = JOBS[name]()
        except FileNotFoundError as missing:
            print(f"{name:14} skipped: no {missing.filename}; PLA_DATA names its folder")
            continue
        except ImportError as missing:
            print(f"{name:14} skipped: {missing.name} is missing")
            continue
        for rival in job.rivals:
            agreed &= race(name, job, rival)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
