# The perceptron and its variants, written plainly, for the tools to be checked against.
# Rows have their bias. Labels are -1 and 1, or count from 0. Settings are named as the options are.

function score(c, i,    j, sum) {
    for (j = 1; j <= width; j++) sum += w[c, j] * x[i, j]
    return sum
}

function predict(i, last_wins,    c, best) {
    if (lines == 1) return last_wins ? score(0, i) >= 0 : score(0, i) > 0
    for (c = best = 0; c < lines; c++)
        if (score(c, i) > score(best, i) || (last_wins && score(c, i) == score(best, i))) best = c
    return best
}

# Also sets lead and rival.
function is_mistake(i,    c) {
    rival = -1
    for (c = 0; lines > 1 && c < lines; c++)
        if (c != y[i] && (rival < 0 || score(c, i) > score(rival, i))) rival = c
    lead = lines == 1 ? (2 * y[i] - 1) * score(0, i) : score(y[i], i) - score(rival, i)
    if (zero) return (rival = predict(i, zero == "positive")) != y[i]
    return aggressive ? lead < margin : lead <= margin
}

function update(i,    j, step, square) {
    step = rate
    if (aggressive) {
        for (j = 1; j <= width; j++) square += x[i, j] * x[i, j]
        step = (margin - lead) / (lines == 1 ? square : 2 * square)
        step = rate * (step < aggressive ? step : aggressive)
    }
    if (balance) step *= NR / (classes * size[y[i]])
    for (j = 1; j <= width; j++) {
        if (lines == 1) {
            w[0, j] += step * (2 * y[i] - 1) * x[i, j]
        } else {
            w[y[i], j] += step * x[i, j]
            w[rival, j] -= step * x[i, j]
        }
    }
    made++
}

# If balanced, an error costs the product of the other classes' sizes.
function errors(    i, c, cost, total) {
    for (i = 1; i <= NR; i++) {
        cost = predict(i) != y[i]
        for (c = 0; balance && c < classes; c++) if (c != y[i]) cost *= size[c]
        total += cost
    }
    return total
}

function copy(from, to,    key) { for (key in from) to[key] = from[key] }

function pocket_step(i,    now) {
    copy(w, before)
    update(i)
    now = errors()
    if ((accept == "no-worse" && now > fewest) || (accept == "better" && now >= fewest)) copy(before, w)
    if (now < fewest) { fewest = now; copy(w, best) }
}

# Returns whether to go on.
function epoch(    i, key, wrong, clean) {
    clean = 1
    for (i = 1; i <= NR; i++) {
        if (wrong = is_mistake(i)) {
            do { if (accept) pocket_step(i); else update(i) } while (repeat && made != updates && is_mistake(i))
            clean = running = 0
        } else {
            running++
        }
        visits++
        for (key in w) total[key] += w[key]
        if (made == updates || running == streak) return 0
        if (wrong && order == "restart") return 1
    }
    return !clean
}

{
    width = NF - 1
    for (j = 1; j <= width; j++) x[NR, j] = $j + 0
    y[NR] = $NF < 0 ? 0 : $NF + 0
    classes += !size[y[NR]]++
}

END {
    lines = classes == 2 ? 1 : classes
    if (!rate) rate = 1
    if (!updates) updates = -1
    if (!streak) streak = -1
    if (aggressive && !margin) margin = 1
    for (c = 0; c < lines; c++) for (j = 1; j <= width; j++) w[c, j] = init == "ones"
    if (accept) { fewest = errors(); copy(w, best) }
    while (epoch() && ++done != epochs) continue
    if (accept) copy(best, w)
    for (c = 0; c < lines; c++)
        for (j = 1; j <= width; j++)
            printf "%.17g%s", (average ? total[c, j] / visits : w[c, j]), (j < width ? " " : "\n")
}
