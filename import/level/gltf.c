// glTF and GLB. assimp reads through us, so that a file in the host's memory still finds its buffers beside its path.
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "level/model.h"
#include "navfolk/import.h"
#include "text/lines.h"

typedef struct Folder {
    const Source *main;
    const char *main_name; // assimp sees a bare name, so that it asks for buffers as the file names them
    nfk_error failure;     // of the last buffer that could not be read
} Folder;

typedef struct OpenFile {
    struct aiFile handle; // first, so that assimp's pointer is ours
    Source source;
    size_t position;
} OpenFile;

static size_t read_file(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)handle;
    size_t left = size ? (file->source.content.size - file->position) / size : 0;
    if (count > left) count = left;
    if (count) memcpy(buffer, file->source.content.bytes + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell_position(struct aiFile *handle) {
    return ((OpenFile *)handle)->position;
}

static size_t tell_size(struct aiFile *handle) {
    return ((OpenFile *)handle)->source.content.size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    OpenFile *file = (OpenFile *)handle;
    if (origin == aiOrigin_CUR) offset += file->position;
    if (origin == aiOrigin_END) offset += file->source.content.size;
    if (offset > file->source.content.size) return aiReturn_FAILURE;
    file->position = offset;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *io, struct aiFile *handle) {
    (void)io;
    free(((OpenFile *)handle)->source.owned);
    free(handle);
}

// glTF names a buffer by a URI, so a space is written %20. assimp passes it on as it is.
static void decode_uri(const char *uri, char *name) {
    for (; *uri; uri++) {
        if (uri[0] != '%' || !isxdigit((unsigned char)uri[1]) || !isxdigit((unsigned char)uri[2])) {
            *name++ = *uri;
            continue;
        }
        const char digits[] = {uri[1], uri[2], '\0'};
        *name++ = (char)strtol(digits, NULL, 16);
        uri += 2;
    }
    *name = '\0';
}

static bool read_buffer(Folder *folder, const char *uri, Source *buffer) {
    char *name = malloc(strlen(uri) + 1);
    if (!name) return false;
    decode_uri(uri, name);
    char *path = nf_source_resolve(folder->main, name);
    *buffer = (Source){.path = path, .error = &folder->failure, .listener = folder->main->listener};
    bool is_read = path && nf_source_read(buffer, NFK_MAX_FILE_BYTES) == NFK_OK;
    buffer->path = NULL;
    free(path);
    free(name);
    return is_read;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    Folder *folder = (Folder *)io->UserData;
    OpenFile *file = calloc(1, sizeof *file);
    if (!file) return NULL;
    file->handle =
        (struct aiFile){.ReadProc = read_file, .TellProc = tell_position, .FileSizeProc = tell_size, .SeekProc = seek};
    if (strcmp(name, folder->main_name) == 0) {
        file->source.content = nf_text_without_bom(folder->main->content);
    } else if (!read_buffer(folder, name, &file->source)) {
        close_file(io, &file->handle);
        return NULL;
    }
    return &file->handle;
}

nfk_status nf_import_gltf(nfk_world *world, const Source *source, const Placement *placement) {
    bool is_binary = nf_path_ends_in(source->path, ".glb");
    Folder folder = {.main = source, .main_name = is_binary ? "level.glb" : "level.gltf"};
    struct aiFileIO io = {.OpenProc = open_file, .CloseProc = close_file, .UserData = (aiUserData)&folder};
    const struct aiScene *scene =
        aiImportFileEx(folder.main_name, aiProcess_Triangulate | aiProcess_ValidateDataStructure, &io);
    if (!scene && folder.failure.status != NFK_OK) {
        return FAIL_AT(source, 0, folder.failure.status, "%s", folder.failure.message);
    }
    if (!scene && strstr(aiGetErrorString(), "No suitable reader")) {
        return FAIL_AT(source, 0, NFK_BAD_DATA, "this is not %s",
                       is_binary ? "a whole binary glTF file"
                                 : "glTF, which is valid JSON in UTF-8 with an asset.version");
    }
    return nf_import_model(world, source, placement, scene);
}
