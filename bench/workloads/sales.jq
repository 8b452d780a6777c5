# jq's training input: sales by city and by product.
def total: map(.price * .count) | add;
(group_by(.city) | map({city: .[0].city, orders: length, sum: (map(.items | total) | add)})),
(reduce (.[].items[] | select(.count > 2)) as $item ({}; .[$item.product] += $item.count)),
(map("\(.id):\(.customer | ascii_upcase)" | split(":") | .[1]) | unique | length),
(map(.items |= sort_by(.price) | del(.note)) | tojson | length)
