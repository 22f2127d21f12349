#include "sumo/sumo.h"

#include <stdio.h>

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

// Each entry ends in a comma, which tells "stop" from "stopOffset".
void nf_sumo_unmodelled(Sumo *sumo, const char *what) {
    char entry[80];
    size_t used = strlen(sumo->unmodelled);
    (void)snprintf(entry, sizeof entry, " %.60s,", what);
    if (!strstr(sumo->unmodelled, entry))
        (void)snprintf(sumo->unmodelled + used, sizeof sumo->unmodelled - used, "%s", entry);
}

void nf_sumo_free(Sumo *sumo) {
    for (size_t i = 0; i < sumo->distributions.count; i++)
        free(((Distribution **)sumo->distributions.items)[i]->members.items);
    for (size_t i = 0; i < sumo->kept.count; i++) free(((void **)sumo->kept.items)[i]);
    List *lists[] = {&sumo->kept, &sumo->points, &sumo->lanes, &sumo->connections, &sumo->phases, &sumo->distributions};
    for (size_t i = 0; i < COUNT_OF(lists); i++) free(lists[i]->items);
    Lookup *lookups[] = {&sumo->junctions, &sumo->edges,  &sumo->programs, &sumo->lanes_by_id,
                         &sumo->types,     &sumo->routes, &sumo->vehicles};
    for (size_t i = 0; i < COUNT_OF(lookups); i++) nf_lookup_free(lookups[i]);
}
