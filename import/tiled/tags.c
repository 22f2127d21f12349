// Classes and custom properties.
#include <stdio.h>

#include "tiled/read.h"

typedef struct Gathering {
    TiledMap *map;
    List properties; // Property
} Gathering;

static nfk_status add_all(Gathering *gathering, Children properties, const char *prefix);

static const char *join(TiledMap *map, const char *prefix, const char *name) {
    if (!prefix) return name;
    char joined[NFK_MAX_NAME + 2]; // a scene cannot write a longer name
    (void)snprintf(joined, sizeof joined, "%s.%s", prefix, name);
    char *kept = nf_tiled_allocate(map, strlen(joined) + 1, 1);
    return kept ? memcpy(kept, joined, strlen(joined)) : NULL;
}

static Children properties_of(Field owner) {
    Field holder = nf_tiled_is_element(owner) ? nf_tiled_child(owner, "properties") : owner;
    return nf_tiled_children(holder, "properties", "property");
}

// JSON gives a property as a record, but the members of a class as plain keys; before 1.2, it gave all as plain keys.
// NOLINTNEXTLINE(misc-no-recursion): a document's depth is limited
static nfk_status add(Gathering *gathering, Field field, bool is_record, const char *prefix) {
    Field value = is_record ? nf_field_get(field, "value") : field;
    if (!value.node) value = nf_tiled_content(field);
    Property property = {join(gathering->map, prefix, is_record ? nf_tiled_text(field, "name") : field.name),
                         nf_field_is(value, NODE_TEXT) ? value.node->text : ""};
    if (!property.name || !list_append(&gathering->properties, &property, 1, sizeof property)) {
        return FAIL_NO_MEMORY(field.source);
    }
    return add_all(gathering, nf_field_is(value, NODE_MAP) ? (Children){.list = value} : properties_of(field),
                   property.name);
}

// NOLINTNEXTLINE(misc-no-recursion)
static nfk_status add_all(Gathering *gathering, Children properties, const char *prefix) {
    for (Field field; nf_tiled_next(&properties, &field);) {
        TRY(add(gathering, field, nf_field_is(properties.list, NODE_LIST), prefix));
    }
    return NFK_OK;
}

static nfk_status keep(TiledMap *map, const List *properties, Tags *tags) {
    if (properties->count > 0) {
        Property *kept = nf_tiled_allocate(map, properties->count, sizeof *kept);
        if (!kept) return FAIL_NO_MEMORY(map->source);
        tags->properties = memcpy(kept, properties->items, properties->count * sizeof *kept);
        tags->count = properties->count;
    }
    bool says_nothing = tags->count == 0 && !tags->class_name[0];
    return says_nothing || list_append(&map->tags, tags, 1, sizeof *tags) ? NFK_OK : FAIL_NO_MEMORY(map->source);
}

static nfk_status read_properties(TiledMap *map, Children properties, Tags *tags) {
    Gathering gathering = {.map = map};
    nfk_status status = add_all(&gathering, properties, NULL);
    if (status == NFK_OK) status = keep(map, &gathering.properties, tags);
    free(gathering.properties.items);
    return status;
}

nfk_status nf_tiled_read_members(TiledMap *map, Field members, Tags *tags) {
    return read_properties(map, (Children){.list = members}, tags);
}

nfk_status nf_tiled_read_tags(TiledMap *map, Field owner, const char *old_class_key, Tags *tags) {
    *tags = (Tags){.class_name = nf_tiled_text(owner, "class")};
    if (!tags->class_name[0] && old_class_key) tags->class_name = nf_tiled_text(owner, old_class_key);
    return read_properties(map, properties_of(owner), tags);
}
