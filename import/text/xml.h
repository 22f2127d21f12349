// XML as a stream of elements.
#pragma once

#include "text/list.h"
#include "text/source.h"

typedef struct Element {
    const Source *source;
    uint32_t line, depth; // the root is at depth 0
    const char *tag;
    const char **attributes; // each name and then its value; null after the last
} Element;

#define FAIL_ELEMENT(element, ...) FAIL_AT((element)->source, (element)->line, NFK_BAD_DATA, __VA_ARGS__)

typedef struct XmlReader {
    nfk_status (*open)(void *context, const Element *element);
    nfk_status (*close)(void *context, const Element *element); // its attributes are gone; may be null
    void *context;
    nfk_status (*text)(void *context, Text piece); // what stands between tags, in pieces; may be null
} XmlReader;

// Reads a file, plain or gzipped, a piece at a time.
nfk_status nf_xml_read(const char *path, nfk_error *error, XmlReader reader);

// The same for a source whose content is at hand.
nfk_status nf_xml_parse(const Source *source, XmlReader reader);

static inline bool is_tag(const Element *element, const char *tag) {
    return strcmp(element->tag, tag) == 0;
}

// Null if it is absent.
const char *nf_xml_get(const Element *element, const char *name);
nfk_status nf_xml_require(const Element *element, const char *name, const char **value);
bool nf_xml_is(const Element *element, const char *name, const char *value);

// These leave their output alone if the attribute is absent. A time is seconds, or h:m:s or d:h:m:s.
nfk_status nf_xml_number(const Element *element, const char *name, double least, double most, double *number);
nfk_status nf_xml_time(const Element *element, const char *name, double least, double *seconds);

// Takes the next word from a list that white space separates. Returns false after the last.
bool nf_xml_word(const char **list, Text *word);
