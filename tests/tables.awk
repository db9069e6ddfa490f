# Writes random tables as 1.table, 2.table ..., each with its cells as tests/cells.c shows them.
function pick(n) { return (state = state * 48271 % 2147483647) % n }

function one_of(list,    items) { return items[1 + pick(split(list, items, "~"))] }

# Among tabs, a cell with both a tab and a line end could equally be two rows with stray quotes.
function phrase(    text) {
    text = one_of("Reno~ok~it's~5\" nail~see you~no 7~A-1~'90s")
    if (!pick(2)) text = text one_of(", ~,~; ~;~|~ | ~ # ~ ") one_of("NV~then~12~so \"so\"")
    else if (!pick(4)) text = text one_of("\t~\n") one_of("NV~12")
    return text
}

function value(kind) {
    if (kind != "label" && separator != " " && !pick(15)) return ""
    if (kind == "number") return (pick(3) ? "" : "-") pick(500) (pick(2) ? "" : mark pick(99))
    if (kind == "date") return 2000 + pick(20) "-0" 1 + pick(9) "-1" pick(9) (timed ? " 10:3" pick(9) : "")
    return kind == "phrase" ? phrase() : kind == "word" ? one_of("red~green~pale blue") : one_of("yes~no")
}

function spell(text, is_word,    needs_quotes) {
    needs_quotes = text ~ /["\n]/ || text ~ /^'/ || index(text, separator) || (separator == " " && text ~ /\t/)
    if (!needs_quotes && quoting != "all" && !(quoting == "words" && is_word)) return text
    gsub(/"/, "\"\"", text)
    return "\"" text "\""
}

function put(line) {
    gsub(/\n/, ending, line)
    printf "%s%s", line, ending >file
}

function put_heading(    j, line, names) {
    if (title != "none")
        for (j = 1; j <= (title == "padded" && separator != " " ? width : 1); j++)
            line = line (j == 1 ? "Survey" (separator == " " ? "" : " of 2019") : separator)
    if (title != "none") put(line (pick(2) ? "" : "\n"))
    if (header == "none") return
    line = header == "pandas" ? gap : ""
    for (j = 1; j <= width; j++) {
        name[j] = one_of("age~Town name~mass, kg~x~a;b") "_" substr("abcdefgh", j, 1)
        line = line spell(name[j], 1) (j < width ? gap : "")
        names = names "[" name[j] "]"
    }
    put(line)
    print (header == "plain" ? "" : "[]") names " names" >wanted
}

function put_table(    rows, i, j, line, cells, text) {
    separator = one_of(" ~\t~,~;~|")
    gap = separator (separator ~ /[,;|]/ && !pick(4) ? " " : "")
    mark = separator == ";" && pick(2) ? "," : "."
    ending = pick(3) ? "\n" : "\r\n"
    quoting = one_of("needed~needed~words~all")
    header = one_of(separator == " " ? "none~plain~R" : "none~plain~plain~pandas~R")
    if (header == "R") quoting = "words"
    title = one_of("none~none~lone~padded")
    timed = pick(2)
    width = 3 + pick(5)
    for (j = 1; j < width; j++) kinds[j] = one_of("number~number~word~phrase~date")
    kinds[1 + pick(width - 1)] = "number"
    kinds[width] = "label"
    # With no header, a padded word above other words is a row that has gaps.
    if (header == "none" && title == "padded") kinds[1] = "number"
    put_heading()
    rows = one_of("3~6~20~230")
    for (i = 1; i <= rows + 0; i++) {
        line = header ~ /pandas|R/ ? spell(i, header == "R") gap : ""
        cells = header ~ /pandas|R/ ? "[" i "]" : ""
        for (j = 1; j <= width; j++) {
            text = value(kinds[j])
            line = line spell(text, kinds[j] != "number") (j < width ? gap : "")
            cells = cells "[" text "]"
        }
        put(line)
        print cells >wanted
    }
}

BEGIN {
    for (seed = 1; seed <= count; seed++) {
        state = seed * 7919 + 1
        file = seed ".table"
        wanted = seed ".wanted"
        put_table()
        close(file)
        close(wanted)
    }
}
