// A file's bytes, and failures that name it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "navfolk/import.h"

#ifdef __GNUC__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

// Returns from the calling function unless the call succeeds.
#define TRY(call) \
    do { \
        nfk_status tried = (call); \
        if (tried != NFK_OK) return tried; \
    } while (0)

// Bytes that belong to someone else, and have no terminator.
typedef struct Text {
    const char *bytes;
    size_t size;
} Text;

typedef struct Source {
    const char *path;
    Text content;
    char *owned; // the content, unless it is the host's
    nfk_error *error;
    nfk_import_listener listener;
} Source;

// Another file of the same import, not yet read.
Source nf_source_other(const Source *source, const char *path);

// Tells the listener "path:line: warning: message".
PRINTF_LIKE(3) void nf_source_warn(const Source *source, uint32_t line, const char *format, ...);

// Tells the listener of a file that is about to be opened. nf_source_read does so itself.
void nf_source_announce(const Source *source, const char *path);

// Records "path:line: message". Line 0 stands for the whole file.
PRINTF_LIKE(4) void nf_source_error(const Source *source, uint32_t line, nfk_status status, const char *format, ...);

// Record the failure and evaluate to its status.
#define FAIL_AT(source, line, status, ...) (nf_source_error(source, line, status, __VA_ARGS__), (status))
#define FAIL_NO_MEMORY(source) FAIL_AT(source, 0, NFK_NO_MEMORY, "out of memory")

// Passes on the status of a call to the core. A failure gets the world's message, with the file and line in front.
nfk_status nf_source_blame(const Source *source, uint32_t line, const nfk_world *world, nfk_status status);

// Reads the file at `path`, unless `content` is already set. Free `owned` whatever the result.
nfk_status nf_source_read(Source *source, uint64_t max_bytes);

// The path of a file that the source names: absolute, or relative to it. Free it. Null if memory has run out.
char *nf_source_resolve(const Source *source, const char *name);

// Whether the path ends in this lower-case ending, in either case.
bool nf_path_ends_in(const char *path, const char *ending);
