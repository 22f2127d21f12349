#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memmem and memfd_create
#include "folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "exercise.h"

#define MARK "\n@@@ "

static Text folder;

static Text up_to_mark(Text text) {
    const char *mark = memmem(text.bytes, text.size, MARK, strlen(MARK));
    return mark ? (Text){text.bytes, (size_t)(mark - text.bytes)} : text;
}

Text open_folder(Text input) {
    folder = input;
    return up_to_mark(input);
}

// Its bytes are null if there is no such file.
static Text find_file(const char *name) {
    char heading[64];
    size_t length = (size_t)snprintf(heading, sizeof heading, MARK "%s\n", name);
    const char *start = length < sizeof heading ? memmem(folder.bytes, folder.size, heading, length) : NULL;
    if (!start) return (Text){0};
    start += length;
    return up_to_mark((Text){start, folder.size - (size_t)(start - folder.bytes)});
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names

// Each file gets a block of its own size, so that AddressSanitizer sees a read past its end.
nfk_status __wrap_nf_source_read(Source *source, uint64_t max_bytes) {
    (void)max_bytes;
    Text file = source->content.bytes ? source->content : find_file(source->path);
    if (!file.bytes) return FAIL_AT(source, 0, NFK_IO, "cannot be read");
    source->owned = malloc(file.size);
    EXPECT(source->owned, NULL);
    source->content = (Text){memcpy(source->owned, file.bytes, file.size), file.size};
    return NFK_OK;
}

gzFile __wrap_gzopen(const char *path, const char *mode) {
    Text file = find_file(path);
    errno = ENOENT;
    if (!file.bytes) return NULL;
    int descriptor = memfd_create("file", 0);
    EXPECT(pwrite(descriptor, file.bytes, file.size, 0) == (ssize_t)file.size, NULL);
    return gzdopen(descriptor, mode);
}

// NOLINTEND(bugprone-reserved-identifier)
