# Draws panels with logarithmic axes as SVG, two to a row, given the variables `title` and `x_label`.
# Each line of input is a panel's title, x, y and perhaps video's y, parted by tabs, in order of x.
# There is no background, and the colours are mid-tones that read on both white and black.

BEGIN {
    FS = "\t"
    width = 360; height = 240
    left = 52; right = 18; top = 32; bottom = 48
    ink = "#777f89"; colours[1] = "#2f7de1"; colours[2] = "#c8690f"
    names[1] = "conicast"; names[2] = "video"
}

function log10(value) {
    return log(value) / log(10)
}

function floor(value) {
    return int(value + 1000) - 1000
}

# Widens an axis to the whole decades that hold a value.
function include(axis, value,    below, above) {
    below = floor(log10(value) + 1e-9)
    above = -floor(1e-9 - log10(value))
    if (!(axis in low) || below < low[axis]) low[axis] = below
    if (!(axis in high) || above > high[axis]) high[axis] = above
    if (high[axis] == low[axis]) high[axis]++
}

function across(decade) {
    return left + (width - left - right) * (decade - low["x"]) / (high["x"] - low["x"])
}

function down(panel, decade) {
    return top + (height - top - bottom) * (high[panel] - decade) / (high[panel] - low[panel])
}

function tick(decade) {
    return decade >= 6 ? 10 ^ (decade - 6) "M" : decade >= 3 ? 10 ^ (decade - 3) "k" : 10 ^ decade
}

function text(x, y, anchor, words, style) {
    printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"%s>%s</text>\n", x, y, anchor, style, words
}

function draw_axes(panel,    decade, lines) {
    for (decade = low["x"]; decade <= high["x"]; decade++) {
        lines = lines sprintf("M%.1f %dV%d", across(decade), top, height - bottom)
        text(across(decade), height - bottom + 16, "middle", tick(decade))
    }
    for (decade = low[panel]; decade <= high[panel]; decade++) {
        lines = lines sprintf("M%d %.1fH%d", left, down(panel, decade), width - right)
        text(left - 7, down(panel, decade) + 4, "end", tick(decade))
    }
    printf "<path d=\"%s\" stroke=\"%s\" stroke-opacity=\"0.3\"/>\n", lines, ink
    text(left, top - 12, "start", titles[panel], " font-weight=\"bold\"")
    text((left + width - right) / 2, height - bottom + 33, "middle", x_label)
}

# Video's line is worked out from one figure, so it is dashed and has no points.
function draw_series(panel, series,    i, x, y, points, last) {
    last = counts[panel, series]
    if (!last) return
    for (i = 1; i <= last; i++) {
        x = across(xs[panel, series, i])
        y = down(panel, ys[panel, series, i])
        points = points sprintf("%s%.1f,%.1f", i > 1 ? " " : "", x, y)
        if (series == 1) printf "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n", x, y, colours[series]
    }
    printf "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"%s/>\n", points, colours[series],
        series == 2 ? " stroke-dasharray=\"6 4\"" : ""
    if (counts[panel, 2])
        text(width - right - (series == 1 ? 44 : 0), top - 12, "end", names[series], " fill=\"" colours[series] "\"")
}

{
    if (!($1 in numbers)) {
        numbers[$1] = ++panels
        titles[panels] = $1
    }
    panel = numbers[$1]
    include("x", $2)
    for (series = 1; series <= 2; series++) {
        if ($(2 + series) + 0 <= 0) continue
        include(panel, $(2 + series))
        i = ++counts[panel, series]
        xs[panel, series, i] = log10($2)
        ys[panel, series, i] = log10($(2 + series))
    }
}

END {
    rows = int((panels + 1) / 2)
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\"", 2 * width,
        rows * height, 2 * width, rows * height
    printf " font-family=\"sans-serif\" font-size=\"12\" fill=\"%s\">\n<title>%s</title>\n", ink, title
    for (panel = 1; panel <= panels; panel++) {
        if (!(panel in low)) include(panel, 1)
        printf "<g transform=\"translate(%d %d)\">\n", (panel - 1) % 2 * width, int((panel - 1) / 2) * height
        draw_axes(panel)
        draw_series(panel, 2)
        draw_series(panel, 1)
        print "</g>"
    }
    print "</svg>"
}
