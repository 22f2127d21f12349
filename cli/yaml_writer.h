// Writing one YAML document. libyaml lays it out and escapes it; a failure ends the program.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <yaml.h>

typedef enum { BLOCK, FLOW } Layout; // a line for each item, or all of them in brackets

void yaml_begin(yaml_emitter_t *yaml, FILE *stream);
void yaml_end(yaml_emitter_t *yaml);

// A map's items are a key, its value, the next key and so on.
void yaml_open_map(yaml_emitter_t *yaml, Layout layout);
void yaml_close_map(yaml_emitter_t *yaml);
void yaml_open_list(yaml_emitter_t *yaml, Layout layout);
void yaml_close_list(yaml_emitter_t *yaml);

// In quotes if any reader could take it for something other than text.
void yaml_put_text(yaml_emitter_t *yaml, const char *text);

// With enough digits to read back exactly.
void yaml_put_number(yaml_emitter_t *yaml, double number);
void yaml_put_flag(yaml_emitter_t *yaml, bool flag);
