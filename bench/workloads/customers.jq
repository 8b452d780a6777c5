# jq's timed input: a record of each customer.
def spent: [.items[] | .price * .count] | add;
map(. + {spent: spent, rush: (.note | startswith("rush"))})
| (group_by(.customer) | map({key: .[0].customer, value: (max_by(.spent) | {id, spent})})
   | from_entries | to_entries | sort_by(-.value.spent) | .[:5]),
  ([.[] | select(.rush and .spent > 300) | .items | map(.product) | unique | join("+")] | length),
  ([.[:8000][] | .. | numbers] | add),
  (map(with_entries(select(.key != "items")) | tostring | length) | add)
