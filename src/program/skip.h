// Why a function is left as it is. Messages, JSON and the manual all come from this list.
#pragma once

#define SKIP_REASONS(X) \
    X(NONE, "", "") \
    X(BY_REQUEST, "by-request", "excluded by --skip or --only") \
    X(SELDOM_RUN, "seldom-run", "ran too seldom for a copy to be worth its memory") \
    X(NO_GAIN, "no-gain", "a copy would save fewer jumps than it costs") \
    X(NO_UNWIND_INFO, "no-unwind-info", "has no unwind entry, where the rest of the file does") \
    X(UNWIND_INFO, "unwind-info", "its unwind rules cannot be moved") \
    X(EXCEPTION_TABLE, "exception-table", "its exception table is not understood") \
    X(LINKER_STUB, "linker-stub", "is a table of linker stubs") \
    X(SIGNAL_RETURN, "signal-return", "is a signal trampoline") \
    X(UNDECODABLE, "undecodable", "holds bytes that are not instructions") \
    X(OVERLAPPING, "overlapping", "jumps into the middle of an instruction") \
    X(UNREACHED_BYTES, "unreached-bytes", "holds bytes that nothing reaches") \
    X(UNMOVABLE, "unmovable", "holds an instruction that cannot be moved") \
    X(READS_OWN_CODE, "reads-own-code", "its code is read as data, or it takes its own address") \
    X(RETURN_ADDRESS, "return-address", "it or a callee works on its return address") \
    X(KEYED_BY_ADDRESS, "keyed-by-address", "data refers to addresses inside it") \
    X(PROFILES_ITSELF, "profiles-itself", \
      "the program was linked with -pg, and gprof would miss a copy") \
    X(TEXT_RELOCATION, "text-relocation", "the loader patches its code") \
    X(TOO_LARGE, "too-large", "is larger than the limits allow") \
    X(REJECTED, "rejected", "its copy failed validation, which is a bug in hone")

typedef enum {
#define X(name, key, text) SKIP_##name,
    SKIP_REASONS(X)
#undef X
    SKIP_REASON_COUNT
} SkipReason;

// A stable word for JSON.
const char *skip_reason_key(SkipReason reason);
// A phrase for people.
const char *skip_reason_text(SkipReason reason);
