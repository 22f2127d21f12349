#include "document/field.h"

#include <math.h>

#include "text/lines.h"
#include "text/number.h"
#include "text/suggestion.h"

#define DEGREE (3.14159265358979323846 / 180)

static Text text_of(Field field) {
    return (Text){field.node->text, strlen(field.node->text)};
}

static nfk_status refuse_type(Field field, const char *wanted) {
    switch (field.node->type) {
    case NODE_NULL: return FAIL_FIELD(field, "%s must be %s, but has no value", field.name, wanted);
    case NODE_LIST: return FAIL_FIELD(field, "%s must be %s, not a list of %u", field.name, wanted, field.node->count);
    case NODE_MAP: return FAIL_FIELD(field, "%s must be %s, not a map", field.name, wanted);
    default:
        return FAIL_FIELD(field, "%s must be %s, not \"%.60s\"%s", field.name, wanted, field.node->text,
                          nf_number_advice(text_of(field)));
    }
}

uint32_t nf_field_count(Field field) {
    return field.node ? field.node->count : 0;
}

Field nf_field_item(Field list, uint32_t index, const char *name) {
    const Node *node = list.node->items[index];
    return (Field){list.source, name, node, node->line};
}

Field nf_field_pair(Field map, uint32_t index) {
    return nf_field_item(map, 2 * index + 1, map.node->items[2 * index]->text);
}

Field nf_field_get(Field map, const char *key) {
    uint32_t count = map.node && map.node->type == NODE_MAP ? map.node->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(map.node->items[2 * i]->text, key) == 0) return nf_field_pair(map, i);
    }
    return (Field){map.source, key, NULL, map.line};
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Field *)a)->name, ((const Field *)b)->name);
}

nfk_status nf_field_each_sorted(Field map, nfk_status (*read)(void *context, Field pair), void *context) {
    TRY(nf_field_map(map));
    uint32_t count = nf_field_count(map);
    Field *pairs = calloc(count + 1, sizeof *pairs);
    if (!pairs) return FAIL_NO_MEMORY(map.source);
    for (uint32_t i = 0; i < count; i++) {
        pairs[i] = nf_field_pair(map, i);
        pairs[i].line = map.node->items[2 * i]->line;
    }
    qsort(pairs, count, sizeof *pairs, compare_names);
    nfk_status status = NFK_OK;
    for (uint32_t i = 0; i < count && status == NFK_OK; i++) status = read(context, pairs[i]);
    free(pairs);
    return status;
}

bool nf_field_is(Field field, NodeType type) {
    return field.node && field.node->type == type;
}

bool nf_field_is_number(Field field) {
    double number = 0;
    return field.node && !field.node->is_quoted && nf_number_parse(text_of(field), &number);
}

nfk_status nf_field_require(Field field) {
    return field.node ? NFK_OK : FAIL_FIELD(field, "the key \"%s\" is missing", field.name);
}

static bool is_empty_or(Field field, NodeType type) {
    return !field.node || field.node->type == NODE_NULL || field.node->type == type;
}

nfk_status nf_field_list(Field field) {
    return is_empty_or(field, NODE_LIST) ? NFK_OK : refuse_type(field, "a list");
}

nfk_status nf_field_map(Field field) {
    return is_empty_or(field, NODE_MAP) ? NFK_OK : refuse_type(field, "a map of keys and values");
}

static bool find_word(Words words, const char *word, uint32_t *index) {
    for (uint32_t i = 0; words && words[i]; i++) {
        if (strcmp(words[i], word) != 0) continue;
        if (index) *index = i;
        return true;
    }
    return false;
}

static nfk_status refuse_word(Field field, const char *noun, Words words, Words more_words) {
    Suggestion suggestion = {.unknown = field.node->text};
    for (; *words; words++) nf_suggestion_offer(&suggestion, *words);
    for (; more_words && *more_words; more_words++) nf_suggestion_offer(&suggestion, *more_words);
    return FAIL_FIELD(field, "unknown %s \"%.60s\"%s", noun, field.node->text, nf_suggestion_advice(&suggestion));
}

nfk_status nf_field_record(Field field, Words keys, Words more_keys) {
    TRY(nf_field_map(field));
    for (uint32_t i = 0; i < nf_field_count(field); i++) {
        Field key = nf_field_item(field, 2 * i, "a key");
        if (find_word(keys, key.node->text, NULL) || find_word(more_keys, key.node->text, NULL)) continue;
        return refuse_word(key, "key", keys, more_keys);
    }
    return NFK_OK;
}

static nfk_status check_range(Field field, double value, double least, double most, const char *unit) {
    if (value >= least && value <= most) return NFK_OK;
    return FAIL_FIELD(field, "%s must be from %g to %g%s, not %s", field.name, least, most, unit, field.node->text);
}

nfk_status nf_field_number(Field field, double least, double most, double *number) {
    if (!field.node) return NFK_OK;
    if (!nf_number_parse(text_of(field), number)) return refuse_type(field, "a finite number");
    return check_range(field, *number, least, most, "");
}

nfk_status nf_field_integer(Field field, int32_t least, int32_t most, int32_t *integer) {
    double number = *integer;
    TRY(nf_field_number(field, least, most, &number));
    if (field.node && number != floor(number)) return refuse_type(field, "a whole number");
    *integer = (int32_t)number;
    return NFK_OK;
}

nfk_status nf_field_angle(Field field, double least, double most, double *radians) {
    if (!field.node) return NFK_OK;
    double degrees = 0;
    if (!nf_number_parse(text_of(field), &degrees)) return refuse_type(field, "a number of degrees");
    *radians = degrees * DEGREE;
    return check_range(field, degrees, least, most, " degrees");
}

nfk_status nf_field_speed(Field field, double *metres_a_second) {
    static const struct {
        const char *name;
        double metres_an_hour;
    } units[] = {{"m/s", 3600}, {"km/h", 1000}, {"mph", 1609.344}, {"kn", 1852}};
    if (!field.node) return NFK_OK;
    Text rest = text_of(field);
    bool is_speed = nf_number_take(&rest, metres_a_second);
    Text unit = nf_text_take_word(&rest);
    size_t index = 0;
    while (unit.size > 0 && index < COUNT_OF(units) && !nf_text_is(unit, units[index].name)) index++;
    if (!is_speed || index == COUNT_OF(units) || rest.size > 0) {
        return refuse_type(field, "a number of metres a second, or a number and m/s, km/h, mph or kn");
    }
    if (index > 0) *metres_a_second = *metres_a_second * units[index].metres_an_hour / 3600;
    return check_range(field, *metres_a_second, 0, NFK_MAX_SPEED, " m/s");
}

nfk_status nf_field_point(Field field, nfk_vec3 *point, bool *has_height) {
    if (!field.node) return NFK_OK;
    uint32_t count = field.node->count;
    if (field.node->type != NODE_LIST || count < 2 || count > 3) return refuse_type(field, "[x, z] or [x, y, z]");
    double numbers[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        Field coordinate = nf_field_item(field, i, "a coordinate");
        TRY(nf_field_number(coordinate, -NFK_MAX_COORDINATE, NFK_MAX_COORDINATE, &numbers[i]));
    }
    *point = (nfk_vec3){numbers[0], count == 3 ? numbers[1] : 0, numbers[count - 1]};
    if (has_height) *has_height = count == 3;
    return NFK_OK;
}

nfk_status nf_field_text(Field field, const char **text) {
    if (!field.node) return NFK_OK;
    if (field.node->type != NODE_TEXT || !field.node->text[0]) return refuse_type(field, "some text");
    *text = field.node->text;
    return NFK_OK;
}

nfk_status nf_field_name(Field field, const char **name) {
    TRY(nf_field_text(field, name));
    if (!field.node || strlen(*name) <= NFK_MAX_NAME) return NFK_OK;
    return FAIL_AT(field.source, field.line, NFK_LIMIT, "%s is longer than %d bytes", field.name, NFK_MAX_NAME);
}

nfk_status nf_field_choice(Field field, Words words, uint32_t *index) {
    if (!field.node) return NFK_OK;
    if (field.node->type != NODE_TEXT) return refuse_type(field, "a word");
    return find_word(words, field.node->text, index) ? NFK_OK : refuse_word(field, field.name, words, NULL);
}

static const char *const flag_pairs[] = {"false", "true", "False", "True", "FALSE", "TRUE", "no", "yes", NULL};

bool nf_field_is_flag(Field field) {
    return field.node && !field.node->is_quoted && find_word(flag_pairs, field.node->text, NULL);
}

nfk_status nf_field_flag(Field field, uint32_t *flag) {
    if (!field.node) return NFK_OK;
    if (!find_word(flag_pairs, field.node->text, flag)) return refuse_type(field, "true or false");
    *flag %= 2;
    return NFK_OK;
}

nfk_status nf_field_reference(Field field, const Lookup *known, const char *noun, const void **value) {
    if (!field.node) return NFK_OK;
    Suggestion suggestion = {.unknown = ""};
    TRY(nf_field_name(field, &suggestion.unknown));
    *value = nf_lookup_find(known, suggestion.unknown);
    if (*value) return NFK_OK;
    for (size_t i = 0; i < known->capacity; i++) {
        if (known->slots[i].name) nf_suggestion_offer(&suggestion, known->slots[i].name);
    }
    return FAIL_FIELD(field, "unknown %s \"%s\"%s", noun, suggestion.unknown, nf_suggestion_advice(&suggestion));
}
