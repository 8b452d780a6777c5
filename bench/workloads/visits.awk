# awk's training input: sums up the log of a web server.
function band(n) { return n < 100 ? "small" : n < 5000 ? "medium" : "large" }
{
    split($3, parts, "/")
    hits[parts[2]]++
    bytes[$1, band($5)] += $5
    if ($4 >= 400 && $3 ~ /\.(php|cgi)$/)
        odd = sprintf("%s %5.1f %s", $1, $5 / 7, tolower($2))
    path = $3
    gsub(/[0-9]+/, "N", path)
    shapes[substr(path, 1, 12)] += length(path) + index(path, "N")
}
END {
    for (key in bytes)
        total += bytes[key]
    for (i = 1; i <= asorti(hits, sorted); i++)
        print sorted[i], hits[sorted[i]], length(shapes), total, odd
}
