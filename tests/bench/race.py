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

import peers
from data import FOLDER, need

OUTPUT = str(FOLDER / "our-output")
ROUNDS = int(os.environ.get("PLA_BENCH_ROUNDS", "5"))
SKLEARN = "polars sklearn.linear_model"
PREPROCESSING = "polars sklearn.preprocessing"


@dataclass
class Peer:
    needs: str  # modules, or a program
    run: Callable[[], Any]
    agrees: Callable[[Any], bool] | None = None  # where it follows the same rule


@dataclass
class Job:
    target: float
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


def training(target: float, name: str, separator: str = " ", header: bool = False) -> Job:
    path = need(name)
    rival = Peer(
        SKLEARN, lambda: peers.perceptron(10, peers.read(path, separator, header)), same_weights
    )
    return Job(target, f"cat {path} | plaaug | platrain -e 10", [rival])


def main_pipeline() -> Job:
    job = training(4, "main")
    job.rivals.append(Peer("polars mlpack", lambda: peers.mlpack(need("main"))))
    return job


def convergence(target: float, name: str, separator: str) -> Job:
    path = need(name)
    command = f"plaaug {path} | platrain"
    epochs = int(shell(f"{command} --stats -").splitlines()[1].split()[2])
    rival = Peer(
        SKLEARN, lambda: peers.perceptron(epochs, peers.read(path, separator)), same_weights
    )
    return Job(target, command, [rival])


def pocket() -> Job:
    path = need("noisy")
    return Job(
        15, f"plaaug {path} | plapocket", [Peer("polars numpy", lambda: peers.pocket(path, 10_000))]
    )


def multiclass() -> Job:
    path = need("images")
    rival = Peer(SKLEARN, lambda: peers.perceptron(10, peers.read(path)))
    return Job(6, f"plaaug {path} | platrain -m -e 10", [rival])


def sparse() -> Job:
    path, converted = need("sparse"), need("sparse.vw")
    rivals = [
        Peer("vowpalwabbit", lambda: peers.vowpal_wabbit(converted)),
        Peer("liblinear-train", lambda: peers.liblinear(path)),
    ]
    return Job(5, f"plaaug {path} | platrain -e 1", rivals)


def scoring(tool: str, run: Callable[[str, str], Any]) -> Job:
    path, model = need("main"), need("main.w")
    return Job(
        3,
        f"plaaug {path} | {tool} {model}",
        [Peer(SKLEARN, lambda: run(path, model), same_numbers)],
    )


def scale() -> Job:
    path = need("main")
    rival = Peer(PREPROCESSING, lambda: peers.transform(path, "StandardScaler"), close_rows)
    return Job(2, f"plascale --save {FOLDER}/scaling {path}", [rival])


def phi() -> Job:
    path = need("noisy")
    rival = Peer(
        PREPROCESSING,
        lambda: peers.transform(path, "PolynomialFeatures", include_bias=False),
        close_rows,
    )
    return Job(2, f"plaphi {path}", [rival])


def small() -> Job:
    path, repeats = need("small"), 200
    cats = loop(f"cat {path} | cat | cat >{peers.OUTPUT}", repeats)
    return Job(
        1 / 1.5,
        f"cat {path} | plaaug | platrain -e 10",
        [Peer("cat", lambda: shell(cats))],
        repeats,
    )


JOBS: dict[str, Callable[[], Job]] = {
    "main": main_pipeline,
    "csv": lambda: training(3, "main.csv", ",", header=True),
    "savetxt": lambda: training(2, "savetxt"),
    "long": lambda: convergence(10, "long", " "),
    "sonar": lambda: convergence(5, "sonar", ","),
    "pocket": pocket,
    "multiclass": multiclass,
    "sparse": sparse,
    "predict": lambda: scoring("plapredict", peers.write_predictions),
    "err": lambda: scoring("plaerr", peers.error),
    "scale": scale,
    "phi": phi,
    "gen": lambda: Job(
        2, "plagen -n 1000000 -d 20", [Peer("polars numpy", lambda: peers.generate(1_000_000, 20))]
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
    """Times the second of two runs.

    Neither side then pays for the other's threads winding down, for emptying an old output, or for
    memory that a virtual machine gave back to its host while the other side ran.
    """
    run()
    if os.path.exists(output):
        os.remove(output)
    start = time.perf_counter()
    result = run()
    return time.perf_counter() - start, result


def race(name: str, job: Job, rival: Peer) -> bool:
    """Returns false if the two sides disagree."""
    label = rival.needs.replace(" ", " + ").split(".")[0]
    if not all(map(is_present, rival.needs.split())):
        print(f"{name:11} skipped: {label} is missing")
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
        f"{name:11}{mine:8.4f}{other:9.4f}{other / mine:7.1f}{job.target:7.2g}"
        f"{' ' if other / mine >= job.target else '!'}  {label:18}{verdict}",
        flush=True,
    )
    return agrees is not False


def main() -> int:
    warnings.simplefilter("ignore")
    FOLDER.mkdir(parents=True, exist_ok=True)
    print(shell("platrain --version"), end="")
    print(f"{'job':11}{'pla, s':>8}{'peer, s':>9}{'ratio':>7}{'target':>7}   peer")
    agreed = True
    for name in sys.argv[1:] or JOBS:
        try:
            job = JOBS[name]()
        except FileNotFoundError as missing:
            print(f"{name:11} skipped: no {missing.filename}; PLA_DATA names its folder")
            continue
        for rival in job.rivals:
            agreed &= race(name, job, rival)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
