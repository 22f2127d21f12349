// Typed readers for a document. Each leaves its output alone if the field is absent, so set the default first.
#pragma once

#include "document/tree.h"

// A value, with what a message about it needs.
typedef struct Field {
    const Source *source;
    const char *name;
    const Node *node; // null if absent
    uint32_t line;    // of the value; if it is absent, of the map that lacks it
} Field;

// A list of words that ends with null.
typedef const char *const *Words;

#define FAIL_FIELD(field, ...) FAIL_AT((field).source, (field).line, NFK_BAD_DATA, __VA_ARGS__)

// The items of a list or the pairs of a map. An absent or empty field has none.
uint32_t nf_field_count(Field field);

// The value under a key of a map.
Field nf_field_get(Field map, const char *key);

// An item of a list, under a name for messages; a pair of a map, under its key.
Field nf_field_item(Field list, uint32_t index, const char *name);
Field nf_field_pair(Field map, uint32_t index);

// Calls `read` for each pair of a map in the order of the keys' bytes, with the key's line as the field's.
// Tools reorder a map's keys freely, and that must not change a world's hash.
nfk_status nf_field_each_sorted(Field map, nfk_status (*read)(void *context, Field pair), void *context);

// Whether the field is there, and of that type.
bool nf_field_is(Field field, NodeType type);

// Whether it is written as a number, or as true or false, and not in quotes.
bool nf_field_is_number(Field field);
bool nf_field_is_flag(Field field);

// Refuses an absent field.
nfk_status nf_field_require(Field field);

// A key with no value counts as an empty list or map.
nfk_status nf_field_list(Field field);
nfk_status nf_field_map(Field field);

// A map whose keys are all among `keys` and `more_keys`. The latter may be null.
nfk_status nf_field_record(Field field, Words keys, Words more_keys);

nfk_status nf_field_number(Field field, double least, double most, double *number);
nfk_status nf_field_integer(Field field, int32_t least, int32_t most, int32_t *integer);

// Written in degrees, as are the limits, and read as radians.
nfk_status nf_field_angle(Field field, double least, double most, double *radians);

// Metres a second, or a number and a unit such as "50 km/h".
nfk_status nf_field_speed(Field field, double *metres_a_second);

// [x, z] or [x, y, z], in metres. `has_height` may be null.
nfk_status nf_field_point(Field field, nfk_vec3 *point, bool *has_height);

// The text lasts as long as the document. A name is text of at most NFK_MAX_NAME bytes.
nfk_status nf_field_text(Field field, const char **text);
nfk_status nf_field_name(Field field, const char **name);

// One of the words, as its index.
nfk_status nf_field_choice(Field field, Words words, uint32_t *index);
nfk_status nf_field_flag(Field field, uint32_t *flag);

// The value of a name among those of `known`.
nfk_status nf_field_reference(Field field, const Lookup *known, const char *noun, const void **value);
