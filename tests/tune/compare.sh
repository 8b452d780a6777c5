# The commands take turns to go first, and the interval holds the ratio.
. "$TESTS/lib.sh"

expect_status 0 hone compare -n 4 --json 'printf a >>log' 'printf b >>log'
expect_equal "$(cat log)" abbaabba
expect_json '.rows[0] | .low <= .ratio and .ratio <= .high and .low > 0' stdout
expect_json '.rows[0] | .within_noise and .confidence == 0.875 and .clock == "wall"' stdout

expect_status 0 hone compare --json true true
expect_json '.rows[0] | .rounds == 9 and .confidence == 0.960938' stdout

# Each is the slow one in half of the rounds.
slow_if_first='mkdir turn && spend 100 || rmdir turn'
expect_status 0 clocked compare -n 8 "$slow_if_first" "$slow_if_first"
expect_match 'within the noise' stdout
