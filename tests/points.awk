# Prints the corners of an SVG's shapes of class `name`, in the units that its ticks give.
function attribute(key) {
    return match($0, " " key "=\"[^\"]*") ? substr($0, RSTART + length(key) + 3, RLENGTH - length(key) - 3) : ""
}

function tick(axis,    parts, end) {
    split($0, parts, /[<>]/)
    end = (axis, 0) in pixel
    pixel[axis, end] = attribute(axis)
    value[axis, end] = parts[3]
}

function unit(axis, at) {
    return value[axis, 0] + (at - pixel[axis, 0]) * (value[axis, 1] - value[axis, 0]) / (pixel[axis, 1] - pixel[axis, 0])
}

/class="x-tick"/ { tick("x") }
/class="y-tick"/ { tick("y") }
index($0, "class=\"" name "\"") {
    corners = corners " " attribute("x1") " " attribute("y1") " " attribute("x2") " " attribute("y2")
    corners = corners " " attribute("points") " " attribute("d")
}

END {
    gsub(/[,MLz]/, " ", corners)
    count = split(corners, list, " ")
    # The rings' path begins and ends at an unseen 0,0.
    for (k = 1; k < count; k += 2)
        if (list[k] + 0) print unit("x", list[k]), unit("y", list[k + 1])
}
