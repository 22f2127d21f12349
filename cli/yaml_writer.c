#include "yaml_writer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"
#include "output.h"

#define LINE_WIDTH 110 // libyaml breaks a line at the first chance after this

// `made` is the result of the call that filled the event.
static void emit(yaml_emitter_t *yaml, yaml_event_t *event, int made) {
    if (!made) fail("navfolk: cannot write a name as YAML: it is not UTF-8");
    if (yaml_emitter_emit(yaml, event)) return;
    flush_stdout();
    fail("navfolk: cannot write YAML: %s", yaml->problem ? yaml->problem : "out of memory");
}

void yaml_begin(yaml_emitter_t *yaml, FILE *stream) {
    if (!yaml_emitter_initialize(yaml)) fail("navfolk: out of memory");
    yaml_emitter_set_output_file(yaml, stream);
    yaml_emitter_set_unicode(yaml, 1);
    yaml_emitter_set_width(yaml, LINE_WIDTH);
    yaml_event_t event;
    emit(yaml, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(yaml, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
}

void yaml_end(yaml_emitter_t *yaml) {
    yaml_event_t event;
    emit(yaml, &event, yaml_document_end_event_initialize(&event, 1));
    emit(yaml, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(yaml);
}

void yaml_open_map(yaml_emitter_t *yaml, Layout layout) {
    yaml_mapping_style_t style = layout == FLOW ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    yaml_event_t event;
    emit(yaml, &event, yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, style));
}

void yaml_close_map(yaml_emitter_t *yaml) {
    yaml_event_t event;
    emit(yaml, &event, yaml_mapping_end_event_initialize(&event));
}

void yaml_open_list(yaml_emitter_t *yaml, Layout layout) {
    yaml_sequence_style_t style = layout == FLOW ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    yaml_event_t event;
    emit(yaml, &event, yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, style));
}

void yaml_close_list(yaml_emitter_t *yaml) {
    yaml_event_t event;
    emit(yaml, &event, yaml_sequence_end_event_initialize(&event));
}

static void put_scalar(yaml_emitter_t *yaml, const char *text, yaml_scalar_style_t style) {
    const yaml_char_t *bytes = (const yaml_char_t *)text;
    yaml_event_t event;
    emit(yaml, &event, yaml_scalar_event_initialize(&event, NULL, NULL, bytes, (int)strlen(text), 1, 1, style));
}

static bool is_plain_word(const char *text) {
    static const char *const reserved[] = {"true", "false", "yes", "no", "y", "n", "on", "off", "null"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (strcasecmp(text, reserved[i]) == 0) return false;
    }
    if (!isalpha((unsigned char)*text)) return false;
    while (isalnum((unsigned char)*text) || *text == '_') text++;
    return *text == '\0';
}

void yaml_put_text(yaml_emitter_t *yaml, const char *text) {
    put_scalar(yaml, text, is_plain_word(text) ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

void yaml_put_number(yaml_emitter_t *yaml, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", number);
    if (strtod(text, NULL) != number) snprintf(text, sizeof text, "%.17g", number);
    put_scalar(yaml, text, YAML_PLAIN_SCALAR_STYLE);
}

void yaml_put_flag(yaml_emitter_t *yaml, bool flag) {
    put_scalar(yaml, flag ? "true" : "false", YAML_PLAIN_SCALAR_STYLE);
}
