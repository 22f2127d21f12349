// C can call only what has an address in its table of functions, so these give src/scope.ts's callbacks one each.
#include <stdint.h>

#define IMPORTED(name) __attribute__((import_module("env"), import_name(name)))
#define EXPORTED(name) __attribute__((export_name(name)))

IMPORTED("report") void host_report(void *context, double done);
IMPORTED("now") double host_now(void *context);

EXPORTED("host_progress") uintptr_t host_progress(void) {
    return (uintptr_t)host_report;
}

EXPORTED("host_clock") uintptr_t host_clock(void) {
    return (uintptr_t)host_now;
}
