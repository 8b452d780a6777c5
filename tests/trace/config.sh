# A configuration file holds the same options, as any editor saves it.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build counting.c
printf '\xef\xbb\xbf# Locks only\r\n\r\ngroups = sync, process\r\n  --disable pthread_mutex_unlock # noisy\r
functions: "inn*"\r\nmute-rate=0\r\ndrop = no\r\noutput = hone.trace' >settings

traced --config settings -- ./prog 1 10
expect_calls inner=20 outer=0 pthread_mutex_lock=10 pthread_mutex_unlock=0 pthread_create=1
traced --config settings --groups io --enable pthread_mutex_unlock -F outer -- ./prog 1 10
expect_calls inner=20 outer=10 pthread_mutex_lock=0 pthread_mutex_unlock=10 pthread_create=0

refused() {
    printf '\n%s\n' "$1" >bad
    expect_error "bad:2: $2" hone trace --config bad -- touch ran
}
refused 'gruops = io' "unknown setting 'gruops'; did you mean 'groups'"
refused 'enable = maloc' "unknown group or event 'maloc'; did you mean 'malloc'"
refused 'max-size' 'max-size needs a value'
refused 'drop = perhaps' 'drop takes yes or no'
refused 'paused =' 'paused needs a value, yes or no'
refused 'max-rate = 100.000' '--max-rate takes a whole number'
expect_error 'cannot go to standard output' hone trace -o - -- touch ran
expect_error 'missing' hone trace --config missing -- touch ran

for words in '--groups snyc' '--min-duration 10' '--max-size 10' '--buffer 2G' '--max-rate -1' \
    '--max-size 1M --flight-recorder 1M' '--mute-rate 0.4' --pause; do
    read -ra options <<<"$words"
    expect_status 2 hone trace "${options[@]}" -- touch ran
    expect_lines 1 stderr
done
expect_status 2 hone trace
expect_no_file ran
