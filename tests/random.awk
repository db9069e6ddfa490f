# Seeded rows, labelled by the best of some random planes. The generator is Park and Miller's, so
# that every awk makes the same rows.
function unit() { return (state = state * 48271 % 2147483647) / 2147483647 }

function value() {
    if (kind == "ties") return int(unit() * 5) - 2
    if (kind == "holes" && unit() < 0.7) return 0
    return sprintf("%." (1 + int(unit() * 17)) "g", 4 * unit() - 2)
}

BEGIN {
    state = seed * 7919 + 1
    for (c = 0; c < classes; c++)
        for (j = 0; j < width; j++) plane[c, j] = unit() - 0.5
    for (i = 0; i < rows; i++) {
        for (j = 0; j < width; j++) printf "%s ", x[j] = value()
        for (c = best = 0; c < classes; c++) {
            for (j = score[c] = 0; j < width; j++) score[c] += plane[c, j] * x[j]
            if (score[c] > score[best]) best = c
        }
        if (unit() < noise) best = int(unit() * classes)
        if (noise > 0 && i < classes) best = i
        print (classes == 2 ? 2 * best - 1 : best)
    }
}
