// Tilesets and templates in files of their own.
#include "tiled/read.h"

enum { MAX_FILES = 10000, MAX_FILE_DEPTH = 4 }; // a template's tileset may have shapes that come from templates

typedef struct External {
    char *path;
    Source source;
    Document document;
    ExternalReader *read;
    const void *result; // null until it has been read
} External;

static nfk_status load(TiledMap *map, External *file) {
    if (map->files.count > MAX_FILES) {
        return FAIL_AT(&file->source, 0, NFK_LIMIT, "a map may use at most %d tilesets and templates", MAX_FILES);
    }
    TRY(nf_source_read(&file->source, NFK_MAX_SCENE_BYTES));
    map->external_bytes += file->source.content.size;
    if (map->external_bytes > NFK_MAX_SCENE_BYTES) {
        return FAIL_AT(&file->source, 0, NFK_LIMIT, "a map's tilesets and templates may take at most %d MiB",
                       NFK_MAX_SCENE_BYTES >> 20);
    }
    Field root;
    TRY(nf_tiled_parse(&file->source, &file->document, &root));
    map->file_depth++;
    nfk_status status = file->read(map, root, &file->result);
    map->file_depth--;
    return status;
}

// It takes over the path. Returns null if memory has run out.
static External *add_file(TiledMap *map, char *path, ExternalReader *read) {
    External *file = nf_tiled_allocate(map, 1, sizeof *file);
    if (!file || !list_append(&map->files, &file, 1, sizeof(External *))) {
        free(path);
        return NULL;
    }
    *file = (External){.path = path, .source = nf_source_other(map->source, path), .read = read};
    LookupEntry *entry = nf_lookup_enter(&map->files_by_path, path);
    if (entry) entry->value = file;
    return entry ? file : NULL;
}

nfk_status nf_tiled_read_external(TiledMap *map, Field name, ExternalReader *read, const void **result) {
    const char *text = "";
    TRY(nf_field_text(name, &text));
    if (map->file_depth == MAX_FILE_DEPTH)
        return FAIL_FIELD(name, "tilesets and templates name each other in a circle");
    char *path = nf_source_resolve(name.source, text);
    if (!path) return FAIL_NO_MEMORY(name.source);
    const External *known = nf_lookup_find(&map->files_by_path, path);
    if (known && known->result && known->read == read) {
        free(path);
        *result = known->result;
        return NFK_OK;
    }
    External *file = add_file(map, path, read);
    if (!file) return FAIL_NO_MEMORY(name.source);
    nfk_status status = load(map, file);
    *result = file->result;
    return status == NFK_OK ? NFK_OK : FAIL_AT(name.source, name.line, status, "%s", name.source->error->message);
}

void nf_tiled_free_externals(TiledMap *map) {
    External **files = map->files.items;
    for (size_t i = 0; i < map->files.count; i++) {
        nf_document_free(&files[i]->document);
        free(files[i]->source.owned);
        free(files[i]->path);
    }
    free(files);
    nf_lookup_free(&map->files_by_path);
}
