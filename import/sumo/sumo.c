#include "sumo/sumo.h"

#include <inttypes.h>
#include <stdio.h>

#include "sumo/demand.h"

#define MAX_INCLUDE_DEPTH 16
#define MAX_INCLUDES 10000

void *nf_sumo_allocate(Sumo *sumo, size_t size) {
    void *block = calloc(size, 1);
    if (block && list_append(&sumo->kept, &block, 1, sizeof block)) return block;
    free(block);
    return NULL;
}

const char *nf_sumo_keep(Sumo *sumo, Text text) {
    char *copy = nf_sumo_allocate(sumo, text.size + 1);
    return copy ? memcpy(copy, text.bytes, text.size) : NULL;
}

nfk_status nf_sumo_keep_attribute(Sumo *sumo, const Element *element, const char *name, const char **value) {
    TRY(nf_xml_require(element, name, value));
    *value = nf_sumo_keep(sumo, (Text){*value, strlen(*value)});
    return *value ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

nfk_status nf_sumo_define(Sumo *sumo, const Element *element, Lookup *known, const void *value) {
    const char *id;
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &id));
    LookupEntry *entry = value ? nf_lookup_enter(known, id) : NULL;
    if (!entry) return FAIL_NO_MEMORY(element->source);
    if (entry->value) return FAIL_ELEMENT(element, "duplicate %s \"%.100s\"", element->tag, id);
    entry->value = value;
    return NFK_OK;
}

// The hash is FNV-1a.
void nf_sumo_shorten(const char *id, char name[NFK_MAX_NAME + 1]) {
    size_t size = strlen(id);
    if (size <= NFK_MAX_NAME) {
        memcpy(name, id, size + 1);
        return;
    }
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++) hash = (hash ^ (uint8_t)id[i]) * 0x100000001b3U;
    int kept = NFK_MAX_NAME - 17;
    while (((uint8_t)id[kept] & 0xc0) == 0x80) kept--; // not within a character of UTF-8
    (void)snprintf(name, NFK_MAX_NAME + 1, "%.*s~%016" PRIx64, kept, id, hash);
}

const char *nf_sumo_name(Sumo *sumo, const char *id) {
    if (strlen(id) <= NFK_MAX_NAME) return id;
    char *name = nf_sumo_allocate(sumo, NFK_MAX_NAME + 1);
    if (name) nf_sumo_shorten(id, name);
    return name;
}

// By SplitMix64 (Steele, Lea and Flood, 2014).
double nf_sumo_random(Sumo *sumo) {
    uint64_t bits = sumo->draws += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return (double)(bits >> 11) * 0x1p-53;
}

typedef struct Including {
    Sumo *sumo;
    XmlReader reader;
} Including;

static nfk_status open_or_include(void *context, const Element *element) {
    const Including *including = context;
    Sumo *sumo = including->sumo;
    if (!is_tag(element, "include")) return including->reader.open(including->reader.context, element);
    const char *name;
    TRY(nf_xml_require(element, "href", &name));
    if (sumo->include_depth == MAX_INCLUDE_DEPTH || ++sumo->includes > MAX_INCLUDES) {
        return FAIL_AT(element->source, element->line, NFK_LIMIT,
                       "files are included more than %d deep or %d times; does \"%.100s\" include itself?",
                       MAX_INCLUDE_DEPTH, MAX_INCLUDES, name);
    }
    char *path = nf_source_resolve(element->source, name);
    if (!path) return FAIL_NO_MEMORY(element->source);
    nf_source_announce(sumo->scene, path);
    sumo->include_depth++;
    nfk_status status = nf_sumo_read(sumo, path, including->reader);
    sumo->include_depth--;
    free(path);
    return status == NFK_IO ? FAIL_AT(element->source, element->line, status, "%s", sumo->scene->error->message)
                            : status;
}

static nfk_status close_unless_included(void *context, const Element *element) {
    const XmlReader *reader = &((const Including *)context)->reader;
    return is_tag(element, "include") ? NFK_OK : reader->close(reader->context, element);
}

nfk_status nf_sumo_read(Sumo *sumo, const char *path, XmlReader reader) {
    Including including = {sumo, reader};
    return nf_xml_read(path, sumo->scene->error,
                       (XmlReader){.open = open_or_include, .close = close_unless_included, .context = &including});
}

void nf_sumo_free(Sumo *sumo) {
    for (size_t i = 0; i < sumo->distributions.count; i++)
        free(((Distribution **)sumo->distributions.items)[i]->members.items);
    for (size_t i = 0; i < sumo->kept.count; i++) free(((void **)sumo->kept.items)[i]);
    List *lists[] = {&sumo->kept,   &sumo->points,        &sumo->lanes, &sumo->connections,
                     &sumo->phases, &sumo->distributions, &sumo->stops, &sumo->departures};
    for (size_t i = 0; i < COUNT_OF(lists); i++) free(lists[i]->items);
    Lookup *lookups[] = {&sumo->junctions, &sumo->edge_types, &sumo->edges,    &sumo->programs,  &sumo->lanes_by_id,
                         &sumo->types,     &sumo->routes,     &sumo->vehicles, &sumo->districts, &sumo->built_in_types};
    for (size_t i = 0; i < COUNT_OF(lookups); i++) nf_lookup_free(lookups[i]);
    for (size_t i = 0; i < COUNT_OF(sumo->stopping_places); i++) nf_lookup_free(&sumo->stopping_places[i]);
}
