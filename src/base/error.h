// Failing with a message.
#pragma once

#include "navfolk/base.h"

#ifdef __GNUC__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

// `error` may be null.
PRINTF_LIKE(3) void nf_set_error(nfk_error *error, nfk_status status, const char *format, ...);

// Records the failure and evaluates to its status.
#define FAIL(error, status, ...) (nf_set_error(error, status, __VA_ARGS__), (status))
#define FAIL_NO_MEMORY(error) FAIL(error, NFK_NO_MEMORY, "out of memory")

// Returns from the calling function unless the call succeeds.
#define TRY(call) \
    do { \
        nfk_status tried = (call); \
        if (tried != NFK_OK) return tried; \
    } while (0)
