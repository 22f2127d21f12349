#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

void nf_set_error(nfk_error *error, nfk_status status, const char *format, ...) {
    if (!error) return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

const char *nfk_status_name(nfk_status status) {
    static const char *const names[] = {
        [NFK_OK] = "ok",
        [NFK_INVALID] = "invalid",
        [NFK_STALE] = "stale",
        [NFK_NO_MEMORY] = "no_memory",
        [NFK_LIMIT] = "limit",
        [NFK_NOT_FOUND] = "not_found",
        [NFK_BAD_DATA] = "bad_data",
        [NFK_IO] = "io",
        [NFK_NO_NAVMESH] = "no_navmesh",
        [NFK_OFF_MESH] = "off_mesh",
        [NFK_UNREACHABLE] = "unreachable",
        [NFK_OUT_OF_BUDGET] = "out_of_budget",
        [NFK_BLOCKED] = "blocked",
    };
    return status >= 0 && (size_t)status < COUNT_OF(names) ? names[status] : "unknown";
}
