#include "text/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "navfolk/world.h"

enum { WARNING_SIZE = 2048 };

Source nf_source_other(const Source *source, const char *path) {
    return (Source){.path = path, .error = source->error, .listener = source->listener};
}

// Returns how many bytes it wrote.
static int write_location(char *text, size_t size, const Source *source, uint32_t line, const char *label) {
    return line ? snprintf(text, size, "%.600s:%u: %s", source->path, line, label)
                : snprintf(text, size, "%.600s: %s", source->path, label);
}

// A name from a file must not break the message's line, or steer a terminal.
static void mask_controls(char *message) {
    for (; *message; message++) {
        if ((uint8_t)*message < ' ') *message = '?';
    }
}

void nf_source_warn(const Source *source, uint32_t line, const char *format, ...) {
    if (!source->listener.warn) return;
    char message[WARNING_SIZE];
    int used = write_location(message, sizeof message, source, line, "warning: ");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    va_end(arguments);
    mask_controls(message);
    source->listener.warn(source->listener.context, message);
}

void nf_source_announce(const Source *source, const char *path) {
    if (source->listener.will_read) source->listener.will_read(source->listener.context, path);
}

void nf_source_error(const Source *source, uint32_t line, nfk_status status, const char *format, ...) {
    nfk_error error = {.status = status}; // a copy, since the old message may be one of the arguments
    int used = write_location(error.message, sizeof error.message, source, line, "");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message + used, sizeof error.message - (size_t)used, format, arguments);
    va_end(arguments);
    mask_controls(error.message);
    *source->error = error;
}

nfk_status nf_source_blame(const Source *source, uint32_t line, const nfk_world *world, nfk_status status) {
    return status == NFK_OK ? NFK_OK : FAIL_AT(source, line, status, "%s", nfk_world_error(world));
}

static nfk_status refuse_unreadable(const Source *source) {
    return FAIL_AT(source, 0, NFK_IO, "cannot be read: %s", strerror(errno));
}

static nfk_status check_size(const Source *source, uint64_t size, uint64_t max_bytes) {
    if (size <= max_bytes) return NFK_OK;
    return FAIL_AT(source, 0, NFK_LIMIT, "the file is larger than the limit of %u MiB", (unsigned)(max_bytes >> 20));
}

static nfk_status read_whole(Source *source, FILE *file, uint64_t max_bytes) {
    if (getc(file) == EOF && ferror(file)) return refuse_unreadable(source); // a folder opens, but fails here
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0) return refuse_unreadable(source);
    TRY(check_size(source, (uint64_t)size, max_bytes));
    source->owned = malloc((size_t)size + 1);
    if (!source->owned) return FAIL_NO_MEMORY(source);
    source->content = (Text){source->owned, fread(source->owned, 1, (size_t)size, file)};
    return ferror(file) ? refuse_unreadable(source) : NFK_OK;
}

nfk_status nf_source_read(Source *source, uint64_t max_bytes) {
    if (source->content.bytes) return check_size(source, source->content.size, max_bytes);
    nf_source_announce(source, source->path);
    FILE *file = fopen(source->path, "rb");
    if (!file) return refuse_unreadable(source);
    nfk_status status = read_whole(source, file, max_bytes);
    (void)fclose(file);
    return status;
}

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

char *nf_source_resolve(const Source *source, const char *name) {
    bool is_absolute = is_separator(name[0]) || (name[0] && name[1] == ':' && is_separator(name[2]));
    size_t folder = is_absolute ? 0 : strlen(source->path);
    while (folder > 0 && !is_separator(source->path[folder - 1])) folder--;
    size_t size = folder + strlen(name) + 1;
    char *path = malloc(size);
    if (!path) return NULL;
    (void)snprintf(path, size, "%.*s%s", (int)folder, source->path, name);
    // A scene written on Windows must load anywhere, and Windows takes either separator.
    for (char *at = strchr(path + folder, '\\'); at; at = strchr(at, '\\')) *at = '/';
    return path;
}

bool nf_path_ends_in(const char *path, const char *ending) {
    size_t length = strlen(ending);
    if (strlen(path) < length) return false;
    path += strlen(path) - length;
    for (size_t i = 0; i < length; i++) {
        int lower = path[i] >= 'A' && path[i] <= 'Z' ? path[i] - 'A' + 'a' : path[i]; // tolower follows the locale
        if (lower != ending[i]) return false;
    }
    return true;
}
