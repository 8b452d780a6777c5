# C++ exceptions with GNU's library and unwinder: cleanups, typed catches, rethrow and noexcept.
. "$TESTS/lib.sh"

build exceptions.cpp
rewritten main thrower cleaner rethrower catcher promises_not_to_throw
survives_rewriting
