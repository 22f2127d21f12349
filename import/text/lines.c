#include "text/lines.h"

#include <string.h>

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static Text take(Text *text, size_t size) {
    Text taken = {text->bytes, size};
    *text = (Text){text->bytes + size, text->size - size};
    return taken;
}

static bool skip(Text *text, const char *prefix) {
    size_t size = strlen(prefix);
    bool found = text->size >= size && memcmp(text->bytes, prefix, size) == 0;
    if (found) take(text, size);
    return found;
}

Text nf_text_without_bom(Text text) {
    skip(&text, "\xEF\xBB\xBF");
    return text;
}

bool nf_text_is(Text text, const char *word) {
    return skip(&text, word) && text.size == 0;
}

Text nf_text_take_word(Text *text) {
    while (text->size > 0 && is_blank(text->bytes[0])) take(text, 1);
    size_t size = 0;
    while (size < text->size && !is_blank(text->bytes[size])) size++;
    return take(text, size);
}

nfk_status nf_lines_start(const Source *source, Lines *lines) {
    *lines = (Lines){nf_text_without_bom(source->content), 0};
    if (!memchr(lines->rest.bytes, 0, lines->rest.size)) return NFK_OK;
    return FAIL_AT(source, 0, NFK_BAD_DATA, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
}

bool nf_lines_take(Lines *lines, Text *line) {
    Text *rest = &lines->rest;
    if (rest->size == 0) return false;
    size_t size = 0;
    while (size < rest->size && rest->bytes[size] != '\n' && rest->bytes[size] != '\r') size++;
    *line = take(rest, size);
    if (!skip(rest, "\r\n") && rest->size > 0) take(rest, 1);
    while (line->size > 0 && is_blank(line->bytes[line->size - 1])) line->size--;
    lines->number++;
    return true;
}
