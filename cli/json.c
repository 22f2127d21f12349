#include "json.h"

#include <math.h>

#include "fail.h"

void set_value(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) fail("navfolk: cannot write \"%s\" as JSON", key);
}

void set_text(json_t *object, const char *key, const char *text) {
    json_t *value = json_string(text);
    if (!value) fail("navfolk: cannot write \"%s\" as JSON: it is not UTF-8", text);
    set_value(object, key, value);
}

void set_rounded(json_t *object, const char *key, double value, int decimals) {
    double factor = pow(10, decimals);
    set_value(object, key, json_real(round(value * factor) / factor + 0.0)); // adding zero turns -0 into 0
}

void append_value(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) fail("navfolk: out of memory");
}

char *json_to_text(json_t *object) {
    // With jansson's usual 17 digits, 0.1 is written 0.10000000000000001.
    char *text = json_dumps(object, JSON_REAL_PRECISION(15));
    if (!text) fail("navfolk: out of memory");
    json_decref(object);
    return text;
}
