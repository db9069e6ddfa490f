# Spells a clean table, whose labels are -1 and 1, in one of the ways that people save tables.
function pick(n) { return (state = state * 48271 % 2147483647) % n }

function one_of(list,    items) { return items[1 + pick(split(list, items, "|"))] }

function number(text) {
    if (restyle && !pick(3)) text = sprintf(one_of("%.17g|%.18e|%+.17g|%.20E"), text)
    if (comma) sub(/\./, ",", text)
    return quoted && !pick(3) ? "\"" text "\"" : text
}

function line(text) { printf "%s%s", begun++ ? ending : "", text }

function gap() { return separator == " " && ragged ? one_of(" |  |\t| \t ") : separator padding }

BEGIN {
    state = seed * 7919 + 1
    separator = one_of(" |\t|,|;")
    # BSD awk would split a list at a newline too.
    ending = one_of("N|\rN|\r"); sub(/N/, "\n", ending)
    split(one_of("-1,1|-1.0,+1|0,1|no,yes|\"a b\",\"c d\"|Iris-setosa,Iris-versicolor-and-a-long-tail"), labels, ",")
    comma = separator != "," && !pick(3)
    padding = separator ~ /[,;]/ && !pick(4) ? " " : ""
    quoted = !pick(4); restyle = pick(2); ragged = pick(2); littered = pick(2); trailing = !pick(4)
    header = pick(2)
    row_names = header && separator != " " && pick(2)
    if (!pick(4)) printf "\357\273\277"
    if (!pick(4)) line("Measurements made in the spring of 2019 by the second year students of the school of botany and of their tutors with notes")
}

NR == 1 && header {
    text = row_names ? "\"\"" gap() : ""
    for (j = 1; j < NF; j++) text = text (quoted ? "\"x " j "\"" : "x" j) gap()
    line(text "kind")
}

{
    if (littered && !pick(5)) line(one_of("|  |# a comment|% another|@data|" separator separator))
    text = row_names ? "\"row " NR "\"" gap() : ""
    for (j = 1; j < NF; j++) text = text number($j) gap()
    line(text labels[$NF < 0 ? 1 : 2] (trailing ? separator : littered && !pick(5) && (separator == " " || labels[1] ~ /^[-0"]/) ? " # a note" : ""))
}

END { if (pick(2)) line("") }
