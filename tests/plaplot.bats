#!/usr/bin/env bats
# shellcheck disable=SC2016
# The pictures say what is true of the rows and the model.
load common

count() {
    grep -o -- "$1" "$2" | wc -l | tr -d ' '
}

# The corners of the boundary or of the rings, in the units that the picture's own ticks give.
points() {
    awk -v name="$1" -f "$ROOT/tests/points.awk" "$2"
}

@test "the drawn boundary lies where the score is 0" {
    random_rows 1 60 2 >rows
    for model in '0.5 1 2' '-1 3 -0.2' '-1 2 0' '0.7 0 1'; do
        echo "$model" >w
        plaplot -w w rows >svg
        points boundary svg | plaaug | plapredict --scores w |
            awk '$2 * $2 > 0.01 ^ 2 { bad++ } END { exit bad || NR != 2 }'
    done
}

@test "a boundary drawn through plaphi is the circle" {
    plagen -n 200 --shape circle >rows
    echo 0.49 0 0 -1 0 -1 >w
    plaplot -w w --through 'plaphi | plaaug' rows >svg
    points boundary svg | awk '(sqrt($1 * $1 + $2 * $2) - 0.7) ^ 2 > 0.005 ^ 2 { bad++ } END { exit bad || NR < 50 }'
    refuses 'the command "false" failed' plaplot -w w --through false rows
    refuses 'fewer rows' plaplot -w w --through 'plaphi | plaaug | sed 1d' rows
}

@test "the wrong rows are ringed" {
    random_rows 1 60 2 | plaaug >rows
    echo 0.5 1 2 >w
    plaplot -w w rows >svg
    same_numbers <(plaerr --wrong w rows | cut -d ' ' -f 2,3) <(points wrong svg) 0.01
    grep -q "$(plaerr -c w rows) of 60 rows wrong" svg
}

@test "a trace is an animation with no script, and --step is one frame of it" {
    and_rows | plaaug >rows
    platrain --trace trace rows >w
    plaplot -w trace rows >svg
    count 'Step [0-9]* of 18' svg | is 19
    [[ $(grep -c '<script' svg) == 0 ]]
    plaplot -w trace --step 13 rows >svg
    grep -q "Step 13 of 18: epoch $(awk 'NR == 14 { print $6 ", row " $8 }' trace) corrected" svg
    [[ $(grep -c '<animate' svg) == 0 ]]
    for line in old-boundary:13 boundary:14; do
        points "${line%:*}" svg | plaaug | plapredict --scores <(sed -n "${line#*:}p" trace) |
            awk '$2 * $2 > 0.01 ^ 2 { bad++ } END { exit bad || NR != 2 }'
    done
    refuses 'no step 19' plaplot -w trace --step 19 rows
}

@test "a million rows and a long trace are thinned to under 2 MB, and the picture says so" {
    need_plain_build
    plagen -n 1000000 --noise 0.5 | plaaug >rows
    platrain -n 5000 --trace trace rows >w
    for model in w trace; do
        plaplot -w $model rows >svg
        wc -c <svg | holds '$1 < 2000000'
        grep -q 'Thinned: a sample' svg
    done
    grep -q 'Thinned: 101 of the 5001 steps' svg
}

@test "the axes say what they show" {
    table 'width,height,y / 1,2,a / 3,1,b' | plaplot >svg
    grep -q '>width<' svg
    grep -q '>height<' svg
    random_rows 1 50 5 | plaaug >rows
    plaplot rows | grep -c 'main direction' | is 2
    plaplot -w <(plapocket rows) rows | grep -c 'distance from the plane' | is 1
}

@test "every kind of picture is well-formed, whatever the names hold" {
    need xmllint
    table '"<b>&",花\x01\xff,y / 1,2,]]>&amp; / 3,1,<script> / 2,5,"a""b"' >named
    plaplot --title '</svg>' named >named.svg
    xmllint --xpath 'string(/)' named.svg >words
    for text in '<b>&' 花 ']]>&amp;' '<script>' '</svg>'; do grep -qF "$text" words; done
    for shape in '1 2' '2 2' '2 5' '6 2' '6 14'; do
        # shellcheck disable=SC2086
        random_rows 1 40 $shape holes >data
        for form in cat as_sparse; do
            $form data | plaaug >rows
            platrain -m -n 9 --trace trace rows >w
            plaplot -w trace rows >"$shape $form.svg"
        done
    done
    and_rows | plaplot -w <(echo 0 0 0) >zero.svg
    table '5 5 1' | plaplot >one.svg
    seq 9 | plaplot --histogram >histogram.svg
    table 3 | plaplot --curve >curve.svg
    xmllint --noout ./*.svg
    [[ -z $(grep -liE '[^a-z](nan|inf)[^a-z]' ./*.svg || true) ]]
}

@test "--text draws the classes on their sides of the line, and no control bytes" {
    table '0 0 a\033[2J / 0 1 a\033[2J / 4 0 b / 4 1 b' >rows
    table '# labels: a\033[2J b / -2 1 0' >w
    plaplot --text -w w rows >picture
    grep -c 'o  *\*  *x' picture | is 2
    [[ $(grep -c '[[:cntrl:]]' picture) == 0 ]]
}

@test "a histogram's bars are as tall as their counts" {
    table '1 / 1 / 1 / 1 / 2 / 3 / 3' | plaplot --histogram |
        sed -n 's/.*class="bar".* height="\([0-9.]*\)".*/\1/p' | xargs |
        holds 'NF == 3 && ($1 / $2 - 4) ^ 2 < 1e-3 && ($3 / $2 - 2) ^ 2 < 1e-3'
}

@test "a curve passes through its values" {
    table '0.5 / 0.3 / 0.4 / 0.1' >values
    plaplot --curve values >svg
    same_numbers values <(points curve svg | cut -d ' ' -f 2) 0.002
}

@test "a row of weight 0 does not narrow the margin's band, and a bar that is cut off is noted" {
    table '0 0 -1 / 4 0 1 / 0 1 -1 / 2.1 0 -1 # @weight=0' | plaaug >rows
    echo -2 1 0 >w
    plaplot -w w --margin rows | grep -q '>0 of 4 rows wrong'
    (seq 10 && seq 50 | sed 's/.*/5/') | plaplot --histogram --yrange 0,10 | grep -q 'tallest bar, of 5'
}
