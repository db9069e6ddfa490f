"""usage: spark-submit spark.py DATA LABELS MODEL PREDICTIONS [SHARDS [ROUNDS]]

Iterative parameter mixing on Apache Spark: in each round every shard of DATA makes one pass from
the same weights, and plamix averages the results. LABELS is as in "no,yes". MODEL is a local file;
DATA and the new folder PREDICTIONS are wherever Spark keeps files. The tools found on the driver's
PATH are sent to the executors, which must be able to run them.
"""

import itertools
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark import RDD, SparkContext, SparkFiles


def locally(lines: list[str], *command: str) -> list[str]:
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.check_output(command, input=text, encoding="utf-8").split("\n")[:-1]


def on_shards(rows: "RDD[str]", command: str) -> "RDD[str]":
    """Each executor has its own folder of shipped files, which goes ahead of the rows."""
    told = rows.mapPartitions(lambda shard: itertools.chain([SparkFiles.getRootDirectory()], shard))
    script = f'IFS= read -r folder && cd "$folder" && ./plaaug | ./{command}'
    # Without checkCode, a failed shard would pass for an empty one.
    return told.pipe(shlex.join(["/bin/sh", "-c", script]), checkCode=True)


def main(
    data: str, labels: str, model: str, predictions: str, shards: str = "8", rounds: str = "1000"
) -> None:
    with tempfile.TemporaryDirectory() as work, SparkContext(appName="pla") as spark:

        def ship(name: str, lines: list[str]) -> str:
            Path(work, name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            spark.addFile(str(Path(work, name)))
            return name

        for tool in ("plaaug", "platrain", "plaerr", "plapredict"):
            spark.addFile(shutil.which(tool) or sys.exit(f"{tool} is not on the PATH"))
        rows = spark.textFile(data, int(shards)).cache()

        first = locally(rows.take(200), "plaaug")
        w = ship("w0", locally(first, "platrain", "-n", "0", "--labels", labels))
        for number in range(1, int(rounds) + 1):
            models = on_shards(rows, f"platrain -e 1 -i {w}").collect()
            w = ship(f"w{number}", locally(models, "plamix"))
            wrong = on_shards(rows, f"plaerr --wrong {w}").count()
            print(f"round {number}: {wrong} rows wrong", file=sys.stderr)
            if not wrong:
                break
        on_shards(rows, f"plapredict {w}").saveAsTextFile(predictions)
        shutil.copyfile(Path(work, w), model)


if __name__ == "__main__":
    if not 5 <= len(sys.argv) <= 7:
        sys.exit(__doc__)
    main(*sys.argv[1:])
