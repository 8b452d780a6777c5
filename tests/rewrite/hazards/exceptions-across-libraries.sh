# An exception passes from the program through a library's cleanup and back.
. "$TESTS/lib.sh"

need_dynamic_linking
build_library libmiddle.so exceptions-library.cpp
build_with_libraries exceptions-across-libraries.cpp libmiddle.so
rewritten translate
survives_rewriting libmiddle.so ./prog
rewritten main callback
survives_rewriting
