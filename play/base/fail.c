#include "base/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void end(int status, const char *before, const char *after, const char *format, va_list arguments) {
    fputs(before, stderr);
    vfprintf(stderr, format, arguments);
    fputs(after, stderr);
    _Exit(status);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end(1, "navfolk-play: ", "\n", format, arguments);
}

void fail_in_file(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end(1, "", "\n", format, arguments);
}

void fail_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end(2, "navfolk-play: ", "\nSee navfolk-play --help.\n", format, arguments);
}
