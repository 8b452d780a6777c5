# awk's timed input: follows each visitor through the log of a web server.
function close_session(who) {
    lengths[int(log(pages[who]) * 3)]++
    if (length(trail[who]) > length(longest))
        longest = trail[who]
    delete pages[who]
    delete trail[who]
}
$2 == "POST" && ($1 in pages) { close_session($1) }
match($3, /[a-z]+\/[0-9]+/) {
    pages[$1]++
    trail[$1] = trail[$1] toupper(substr($3, RSTART, 1)) ($5 % 10)
    n = split($1, octets, ".")
    networks[octets[1] "." octets[n - 1]] += $4 == 200 ? $5 : -1
    sub(/\.[a-z]+$/, "", $3)
    kinds[sprintf("%s:%d", $2, length($0))]++
}
END {
    for (i = 0; i in lengths; i += 2)
        printf "%d %d\n", i, lengths[i]
    print longest, length(networks), length(kinds), networks["10.3"]
}
