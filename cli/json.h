// JSON as the command line writes it: one object a line, keys in the order they were set.
#pragma once

#include <jansson.h>

// These fail the program where jansson would return an error. The object takes over the value.
void set_value(json_t *object, const char *key, json_t *value);
void set_text(json_t *object, const char *key, const char *text);
void set_rounded(json_t *object, const char *key, double value, int decimals);
void append_value(json_t *array, json_t *value);

// Releases the object. The caller frees the text, which has no newline.
char *json_to_text(json_t *object);
