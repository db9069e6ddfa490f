#!/usr/bin/env bats
# The drivers for GNU parallel and Apache Spark, where those are installed.
load common

# Sorted by label, so that most shards hold one class: the hard case for mixing.
sorted_rows() {
    plagen -n 200000 -d 3 --margin 0.15 | sort -s -k 4,4n >rows
}

corrupt_rows() {
    plagen -n 8000 | sed '5000s/^/x/' >rows
}

need_parallel() {
    need_plain_build
    parallel --version 2>/dev/null | grep -q GNU || skip "GNU parallel is not installed"
}

need_spark() {
    need_plain_build
    need "${PLA_SPARK:-spark-submit}"
}

spark() {
    SPARK_LOCAL_IP=127.0.0.1 "${PLA_SPARK:-spark-submit}" --master 'local[2]' \
        --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 \
        --conf spark.ui.enabled=false "$ROOT/examples/spark.py" "$@"
}

@test "GNU parallel: eight sorted shards reach no errors, and predict as the whole file does" {
    need_parallel
    sorted_rows
    "$ROOT/examples/parallel.sh" rows -1,1 w 8 >predictions
    plaaug rows | plaerr w | is 0
    plaaug rows | plapredict w | cmp - predictions
}

@test "GNU parallel: a table with a header and three classes" {
    need_parallel
    "$ROOT/examples/parallel.sh" "$ROOT/examples/iris.csv" setosa,versicolor,virginica w 3 2 >predictions
    plaaug "$ROOT/examples/iris.csv" | plapredict w | cmp - predictions
}

@test "GNU parallel: a corrupt shard fails the job, and leaves no model" {
    need_parallel
    corrupt_rows
    exits 1 'is not a number' "$ROOT/examples/parallel.sh" rows -1,1 w
    [[ ! -e w && ! -s out ]]
}

@test "Spark: eight sorted shards reach no errors, and predict as the whole file does" {
    need_spark
    sorted_rows
    spark rows -1,1 w predictions 8 >log 2>&1 || fail "$(tail -n 40 log)"
    plaaug rows | plaerr w | is 0
    plaaug rows | plapredict w | cmp - <(cat predictions/part-*)
}

@test "Spark: a corrupt shard fails the job, and leaves no model" {
    need_spark
    corrupt_rows
    exits 1 'is not a number' spark rows -1,1 w predictions
    [[ ! -e w && ! -e predictions ]]
}
