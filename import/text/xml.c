#include "text/xml.h"

#include <errno.h>
#include <expat.h>
#include <zlib.h>

#include "navfolk/import.h"
#include "text/number.h"

#define CHUNK 65536 // bytes
#define SPACE " \t\r\n"
#define MOST_SECONDS 1e9

typedef struct Reading {
    Source source;
    XmlReader reader;
    XML_Parser parser;
    uint32_t depth;
    nfk_status status;
} Reading;

static Element element_here(const Reading *reading, const char *tag, const char **attributes) {
    return (Element){&reading->source, (uint32_t)XML_GetCurrentLineNumber(reading->parser), reading->depth, tag,
                     attributes};
}

static void on_open(void *data, const char *tag, const char **attributes) {
    Reading *reading = data;
    Element element = element_here(reading, tag, attributes);
    if (reading->status == NFK_OK && ++reading->depth > NFK_MAX_SCENE_DEPTH) {
        reading->status =
            FAIL_AT(&reading->source, element.line, NFK_LIMIT, "elements nest more than %d deep", NFK_MAX_SCENE_DEPTH);
    }
    if (reading->status == NFK_OK) reading->status = reading->reader.open(reading->reader.context, &element);
    if (reading->status != NFK_OK) XML_StopParser(reading->parser, XML_FALSE);
}

static void on_close(void *data, const char *tag) {
    Reading *reading = data;
    const char *none = NULL;
    reading->depth--;
    Element element = element_here(reading, tag, &none);
    if (reading->status == NFK_OK && reading->reader.close)
        reading->status = reading->reader.close(reading->reader.context, &element);
    if (reading->status != NFK_OK) XML_StopParser(reading->parser, XML_FALSE);
}

static void on_text(void *data, const char *bytes, int size) {
    Reading *reading = data;
    if (reading->status == NFK_OK)
        reading->status = reading->reader.text(reading->reader.context, (Text){bytes, (size_t)size});
    if (reading->status != NFK_OK) XML_StopParser(reading->parser, XML_FALSE);
}

static nfk_status start(Reading *reading) {
    reading->parser = XML_ParserCreate(NULL);
    if (!reading->parser) return FAIL_NO_MEMORY(&reading->source);
    XML_SetUserData(reading->parser, reading);
    XML_SetElementHandler(reading->parser, on_open, on_close);
    if (reading->reader.text) XML_SetCharacterDataHandler(reading->parser, on_text);
    return NFK_OK;
}

static nfk_status refuse(const Reading *reading) {
    if (reading->status != NFK_OK) return reading->status;
    return FAIL_AT(&reading->source, (uint32_t)XML_GetCurrentLineNumber(reading->parser), NFK_BAD_DATA,
                   "not well-formed XML: %s", XML_ErrorString(XML_GetErrorCode(reading->parser)));
}

// zlib passes a file that is not gzipped through as it is.
static nfk_status parse(Reading *reading, gzFile file) {
    const Source *source = &reading->source;
    for (uint64_t total = 0; total <= NFK_MAX_FILE_BYTES; total += CHUNK) {
        void *buffer = XML_GetBuffer(reading->parser, CHUNK);
        if (!buffer) return FAIL_NO_MEMORY(source);
        int size = gzread(file, buffer, CHUNK), code = Z_OK;
        gzerror(file, &code);
        if (code != Z_OK)
            return FAIL_AT(source, 0, NFK_IO, "cannot be read: %s",
                           code == Z_ERRNO ? strerror(errno) : "its gzip data is damaged or cut short");
        if (XML_ParseBuffer(reading->parser, size, size < CHUNK) != XML_STATUS_OK) return refuse(reading);
        if (size < CHUNK) return NFK_OK;
    }
    return FAIL_AT(source, 0, NFK_LIMIT, "the file is larger than the limit of %d MiB", NFK_MAX_FILE_BYTES >> 20);
}

nfk_status nf_xml_read(const char *path, nfk_error *error, XmlReader reader) {
    Reading reading = {.source = {.path = path, .error = error}, .reader = reader};
    gzFile file = gzopen(path, "rb");
    if (!file) return FAIL_AT(&reading.source, 0, NFK_IO, "cannot be read: %s", strerror(errno));
    nfk_status status = start(&reading);
    if (status == NFK_OK) status = parse(&reading, file);
    XML_ParserFree(reading.parser);
    gzclose(file);
    return status;
}

nfk_status nf_xml_parse(const Source *source, XmlReader reader) {
    Reading reading = {.source = *source, .reader = reader};
    TRY(start(&reading));
    bool is_read = XML_Parse(reading.parser, source->content.bytes, (int)source->content.size, true) == XML_STATUS_OK;
    nfk_status status = is_read ? NFK_OK : refuse(&reading);
    XML_ParserFree(reading.parser);
    return status;
}

const char *nf_xml_get(const Element *element, const char *name) {
    for (const char **attribute = element->attributes; *attribute; attribute += 2) {
        if (strcmp(*attribute, name) == 0) return attribute[1];
    }
    return NULL;
}

nfk_status nf_xml_require(const Element *element, const char *name, const char **value) {
    *value = nf_xml_get(element, name);
    return *value ? NFK_OK : FAIL_ELEMENT(element, "<%s> lacks \"%s\"", element->tag, name);
}

bool nf_xml_is(const Element *element, const char *name, const char *value) {
    const char *given = nf_xml_get(element, name);
    return given && strcmp(given, value) == 0;
}

bool nf_xml_word(const char **list, Text *word) {
    word->bytes = *list + strspn(*list, SPACE);
    word->size = strcspn(word->bytes, SPACE);
    *list = word->bytes + word->size;
    return word->size > 0;
}

nfk_status nf_xml_number(const Element *element, const char *name, double least, double most, double *number) {
    const char *given = nf_xml_get(element, name), *rest = given;
    Text word, more;
    if (!given) return NFK_OK;
    nf_xml_word(&rest, &word);
    if (!nf_xml_word(&rest, &more) && nf_number_parse(word, number) && *number >= least && *number <= most)
        return NFK_OK;
    return FAIL_ELEMENT(element, "%s must be a number from %.10g to %.10g, not \"%.60s\"%s", name, least, most, given,
                        nf_number_advice(word));
}

nfk_status nf_xml_time(const Element *element, const char *name, double least, double *seconds) {
    const char *given = nf_xml_get(element, name);
    if (!given || !strchr(given, ':')) return nf_xml_number(element, name, least, MOST_SECONDS, seconds);
    if (nf_clock_parse(given, seconds) && *seconds >= least && *seconds <= MOST_SECONDS) return NFK_OK;
    return FAIL_ELEMENT(element, "%s must be seconds, h:m:s or d:h:m:s, not \"%.60s\"", name, given);
}
