#include "tiled/file.h"

#include "document/parse.h"
#include "text/lines.h"
#include "text/xml.h"

// Keys that no attribute can have.
#define TAG "<tag>"
#define CHILDREN "<children>"
#define CONTENT "<content>"

#define SPACE " \t\r\n"

typedef struct Conversion {
    TreeBuilder builder;
    List content;  // char: of the innermost element
    bool in_cells; // inside <data> or <chunk>
} Conversion;

static nfk_status add_word(Conversion *conversion, const char *word, uint32_t line) {
    return nf_tree_add_scalar(&conversion->builder, (Text){word, strlen(word)}, true, NULL, line);
}

static nfk_status add_content(void *context, Text piece) {
    Conversion *conversion = context;
    if (list_append(&conversion->content, piece.bytes, piece.size, 1)) return NFK_OK;
    return FAIL_NO_MEMORY(conversion->builder.source);
}

// The oldest encoding has an element for each cell. They become CSV, which takes far less memory than nodes.
static nfk_status add_cell(Conversion *conversion, const Element *element) {
    const char *gid = nf_xml_get(element, "gid");
    TRY(add_content(conversion, gid ? (Text){gid, strlen(gid)} : (Text){"0", 1}));
    return add_content(conversion, (Text){",", 1});
}

static nfk_status open_element(void *context, const Element *element) {
    Conversion *conversion = context;
    if (conversion->in_cells && is_tag(element, "tile")) return add_cell(conversion, element);
    conversion->in_cells = is_tag(element, "data") || is_tag(element, "chunk");
    conversion->content.count = 0;
    TRY(nf_tree_open(&conversion->builder, NODE_MAP, NULL, element->line));
    TRY(add_word(conversion, TAG, element->line));
    TRY(add_word(conversion, element->tag, element->line));
    for (const char **word = element->attributes; *word; word++) TRY(add_word(conversion, *word, element->line));
    TRY(add_word(conversion, CHILDREN, element->line));
    return nf_tree_open(&conversion->builder, NODE_LIST, NULL, element->line);
}

static size_t skip(Text text, size_t at, const char *letters) {
    while (at < text.size && text.bytes[at] && strchr(letters, text.bytes[at])) at++;
    return at;
}

static nfk_status close_element(void *context, const Element *element) {
    Conversion *conversion = context;
    TreeBuilder *builder = &conversion->builder;
    if (conversion->in_cells && is_tag(element, "tile")) return NFK_OK;
    Text content = {conversion->content.items, conversion->content.count};
    conversion->in_cells = false;
    conversion->content.count = 0;
    TRY(nf_tree_close(builder));
    if (skip(content, 0, SPACE) < content.size) {
        uint32_t line = builder->open[builder->depth - 1].node->line;
        TRY(add_word(conversion, CONTENT, line));
        TRY(nf_tree_add_scalar(builder, content, true, NULL, line));
    }
    return nf_tree_close(builder);
}

static nfk_status parse_xml(const Source *source, Document *document) {
    Conversion conversion = {.builder = {.source = source, .document = document}};
    nfk_status status = nf_xml_parse(source, (XmlReader){open_element, close_element, &conversion, add_content});
    nf_tree_finish(&conversion.builder);
    free(conversion.content.items);
    return status;
}

typedef struct KeyScan {
    Text json;
    size_t at; // past the colon of the key last found
    size_t depth;
} KeyScan;

static bool find_key(KeyScan *scan, const char *key) {
    Text json = scan->json;
    while (scan->at < json.size) {
        char letter = json.bytes[scan->at++];
        if (letter == '{') scan->depth++;
        if (letter == '}') scan->depth--;
        if (letter != '"') continue;
        size_t first = scan->at, end = first;
        while (end < json.size && json.bytes[end] != '"') end += json.bytes[end] == '\\' ? 2 : 1;
        scan->at = skip(json, end + 1, SPACE);
        if (scan->at >= json.size || json.bytes[scan->at] != ':') continue;
        scan->at++;
        if (nf_text_is((Text){json.bytes + first, end - first}, key)) return true;
    }
    return false;
}

static bool has_key(const Source *source, const char *key) {
    KeyScan scan = {.json = source->content};
    while (find_key(&scan, key)) {
        if (scan.depth == 1) return true;
    }
    return false;
}

bool nf_tiled_claims(const Source *source) {
    if (!nf_path_ends_in(source->path, ".json") || has_key(source, "navfolk")) return false;
    return has_key(source, "tilewidth") || has_key(source, "layers") || has_key(source, "asset");
}

// Turns each "data": [1, 2, 3] into "data": "1, 2, 3", which is CSV: one node in place of one for each cell.
static void quote_cells(char *json, size_t size) {
    KeyScan scan = {.json = {json, size}};
    while (find_key(&scan, "data")) {
        size_t open = skip(scan.json, scan.at, SPACE);
        if (open == size || json[open] != '[') continue;
        size_t close = open + 1;
        while (close < size && !strchr("[]{}\"\\", json[close])) close++;
        if (close < size && json[close] == ']') json[open] = json[close] = '"';
    }
}

static nfk_status parse_json(const Source *source, Document *document) {
    char *json = malloc(source->content.size + 1);
    if (!json) return FAIL_NO_MEMORY(source);
    memcpy(json, source->content.bytes, source->content.size);
    quote_cells(json, source->content.size);
    Source quoted = *source;
    quoted.content.bytes = json;
    nfk_status status = nf_document_parse(&quoted, document);
    free(json);
    return status;
}

// The content decides, since Tiled saves either format under any name. UTF-16 leaves that to the name.
static bool is_json(const Source *source) {
    Text text = nf_text_without_bom(source->content);
    size_t at = skip(text, 0, SPACE);
    if (at < text.size && (text.bytes[at] == '{' || text.bytes[at] == '<')) return text.bytes[at] == '{';
    return nf_path_ends_in(source->path, "j") || nf_path_ends_in(source->path, ".json");
}

nfk_status nf_tiled_parse(const Source *source, Document *document, Field *root) {
    if (source->content.size == 0) return FAIL_AT(source, 1, NFK_BAD_DATA, "the file is empty");
    document->has_long_values = true;
    TRY(is_json(source) ? parse_json(source, document) : parse_xml(source, document));
    *root = (Field){source, "the file", document->root, document->root ? document->root->line : 1};
    return nf_field_is(*root, NODE_MAP) ? NFK_OK : FAIL_FIELD(*root, "this is not one of Tiled's XML or JSON files");
}

bool nf_tiled_is_element(Field field) {
    return nf_field_is(field, NODE_MAP) && nf_field_is(nf_field_get(field, CHILDREN), NODE_LIST);
}

const char *nf_tiled_text(Field map, const char *key) {
    Field field = nf_field_get(map, key);
    return nf_field_is(field, NODE_TEXT) ? field.node->text : "";
}

Field nf_tiled_content(Field element) {
    return nf_field_get(element, CONTENT);
}

const char *nf_tiled_type(Field field) {
    return nf_tiled_text(field, nf_tiled_is_element(field) ? TAG : "type");
}

Field nf_tiled_child(Field parent, const char *name) {
    if (!nf_tiled_is_element(parent)) return nf_field_get(parent, name);
    Children children = nf_tiled_children(parent, name, name);
    Field child;
    return nf_tiled_next(&children, &child) ? child : (Field){parent.source, name, NULL, parent.line};
}

Children nf_tiled_children(Field parent, const char *key, const char *tag) {
    if (nf_tiled_is_element(parent)) return (Children){.list = nf_field_get(parent, CHILDREN), .tag = tag};
    return (Children){.list = nf_field_get(parent, key)};
}

bool nf_tiled_next(Children *children, Field *child) {
    Field list = children->list;
    while (children->next < nf_field_count(list)) {
        uint32_t index = children->next++;
        *child = nf_field_is(list, NODE_MAP) ? nf_field_pair(list, index) : nf_field_item(list, index, "an item");
        if (!children->tag || strcmp(nf_tiled_type(*child), children->tag) == 0) return true;
    }
    return false;
}
