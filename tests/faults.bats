#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2086
# What every tool does about options, files and outputs that fail.
load common

# A working command for each tool, on the files that it makes.
commands() {
    and_rows | plaaug >rows
    echo -4 3 2 >w
    table 'plaaug rows / plaphi rows / plascale --unit rows / platrain rows / plapocket rows / plamargin rows / plapredict w rows / plaerr w rows / plaplot rows / plamix w / plagen / plaencode --save encoding rows / plafit rows / plaweights w'
}

@test "every tool has --help and --version, and is silent when all is well" {
    commands >list
    cut -d ' ' -f 1 list | sort | cmp - <(tools)
    while read -r tool operands; do
        $tool $operands 2>err >out
        [[ -s out && ! -s err ]]
        $tool -h >help
        grep -q "^usage: $tool" help
        grep -q "^Example: .*$tool" help
        PLA_CPU=portable PLA_THREADS=3 $tool --version | grep -Ex "$tool [0-9.]+ \(cpu portable, threads 3\)"
        exits 2 "^$tool: unknown.*--nonsense" $tool --nonsense
    done <list
}

@test "values out of range are usage errors" {
    while IFS='|' read -r command words; do
        exits 2 "$words" env $command </dev/null
    done <<'CASES'
platrain -e -1|--epochs takes a whole number from 0 up, not "-1"
platrain -e 1.5|--epochs takes a whole number from 0 up, not "1.5"
platrain -n 99999999999999999999|--updates takes a whole number
platrain -r 0|--rate takes a number above 0
platrain -r nan|--rate takes a number, not "nan"
platrain -k 0|--trials takes a whole number from 1 up
platrain --order x|--order takes cyclic.*, not "x"
platrain --margin -1|--margin takes a number from 0 up
platrain -e|--epochs needs a value
platrain --folds 1|--folds takes a whole number from 2 up
platrain --class-weight a:-1|--class-weight takes LABEL:X
platrain --every 5|--every needs a stream
plaaug -b 0|--bias takes a number other than 0
plaaug -l 0|--label takes a column's name or its number from 1
plaphi -d 0|--degree takes a whole number from 1 up
plaphi --gamma 2|--gamma needs --rbf
plagen --noise 2|--noise takes a number from 0 to 1
plagen --blob a:1|--blob takes LABEL:COUNT
plagen --gap 1|semicircles takes --gap
plaplot --step 1|--step needs --weights
plapredict|name the model's file
plascale|exactly one of --save
PLA_CPU=x plaaug|PLA_CPU is "x"
PLA_THREADS=0 plaaug|PLA_THREADS must be from 1 to 256
CASES
}

@test "a full disk is an error" {
    [[ -w /dev/full ]] || skip "there is no /dev/full"
    commands >list
    while read -r command; do
        refuses 'cannot write stdout: No space' sh -c "$command >/dev/full"
    done <list
    for option in --trace --stats; do
        refuses 'cannot write /dev/full' platrain $option /dev/full rows
        [[ $(grep -vc '^!' out) == 0 ]]
    done
    refuses 'cannot write /dev/full' plascale --save /dev/full rows
}

@test "a file that fills up half way never passes for a whole one" {
    random_rows 1 200 20 | plaaug >rows
    refuses 'cannot write' bash -c 'ulimit -f 2; plapocket -n 9 -k 50 rows >w'
    refuses '^plaerr: w:' plaerr w rows
    refuses 'cannot write' bash -c 'ulimit -f 2; plaphi rows >some'
    refuses '^platrain: some:' platrain some
}

@test "a closed standard output is an error" {
    commands >list
    while read -r command; do
        refuses 'cannot write stdout' sh -c "$command >&-"
    done <list
}

@test "a reader that goes away is met quietly, also where SIGPIPE is ignored" {
    echo 0 1 1 >w
    for trap in '' 'trap "" PIPE;'; do
        sh -c "$trap plagen -n 1000000000 | plaphi -d 1 | plaaug | plapredict w | head -n 1" >out 2>err
        [[ -s out && ! -s err ]]
    done
}

@test "a missing file, a directory and an unreadable file are named" {
    mkdir folder
    commands | grep -v plagen >list
    while read -r command; do
        refuses 'missing: No such file' ${command% *} missing
        refuses 'folder: Is a directory' ${command% *} folder
        refuses 'stdin: Bad file' sh -c "${command% *} 0>>written"
    done <list
    chmod 0 rows
    [[ -r rows ]] || refuses 'rows: Permission denied' platrain rows
}

@test "an output that names an input is refused, and nothing is lost" {
    commands >list
    cp rows copy
    ln rows link
    platrain --trace trace rows >w
    exits 2 'overwrite trace, which is an input' platrain --trace trace trace
    exits 2 'would overwrite' platrain --trace rows rows
    exits 2 'would overwrite' platrain --stats link <rows
    exits 2 'would overwrite' plapocket -i w --trace w rows
    exits 2 'would overwrite' plamargin --stats rows rows
    exits 2 'would overwrite' plascale --save ./rows rows
    exits 2 'is an input' sh -c 'plaaug rows >>rows'
    exits 2 'same file' platrain --trace both --stats both rows
    exits 2 'read only once' plaerr - <w
    cmp rows copy
    is '-4 3 2' <w
}

@test "a lack of memory is an error, and gives no model" {
    need_memory_cap
    refuses 'out of memory' sh -c 'yes 1 2 3 4 5 6 7 1 | (ulimit -v 100000; platrain)'
    is '! platrain: out of memory' <out
}

@test "two outputs cannot be one new file, however it is spelled" {
    and_rows | plaaug >rows
    ln -s new link
    for other in ./new "$PWD/new" link; do
        exits 2 'name the same file' platrain -t new --visits "$other" rows
    done
    mkdir folder
    platrain -t new --visits folder/new rows >w
    [[ -s new && -s folder/new ]]
}

@test "a model does not take the rule for a zero score from the one before it" {
    and_rows | plaaug >rows
    (platrain --zero positive rows && echo -3 2 1) | exits 1 'rule for a score of 0' plaerr - rows
    platrain --zero positive rows >new
    echo -3 2 1 >old
    refuses 'old:1: .*rule for a score of 0' plamix new old
    refuses 'new:3: .*rule for a score of 0' plamix old new
    plamix new new | cmp - new
    plaplot -w new -w old rows | tail -n 1 | is '</svg>'
}

@test "-l names the label of a kernel's basis where the rows have none" {
    table '1 0 0 / -1 3 4 / 1 1 0' >basis
    plaphi -l 1 --kernel rbf --basis basis basis | plaaug | platrain --dual >w
    echo 3 4 | plaphi -u -l 1 --kernel rbf --basis basis | plaaug | plapredict w | is -1
}
