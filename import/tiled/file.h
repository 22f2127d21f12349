// One of Tiled's files, XML or JSON, as a document. The two formats give most values the same names, so an element is
// read as a map of its attributes, and the functions here hide how each format nests things.
#pragma once

#include "document/field.h"

// Free the document whatever the result. The root is a map.
nfk_status nf_tiled_parse(const Source *source, Document *document, Field *root);

// Whether a .json file is no scene: it is one of Tiled's, or glTF, which the reader refuses by name. It parses nothing.
bool nf_tiled_claims(const Source *source);

bool nf_tiled_is_element(Field field);

// The text under a key. It is empty if there is none.
const char *nf_tiled_text(Field map, const char *key);

// What stands between an element's tags. It is absent if that is only white space.
Field nf_tiled_content(Field element);

// An element's tag, or the "type" of a map in JSON.
const char *nf_tiled_type(Field field);

// The first child element with this tag, or the value under this key in JSON. It may be absent.
Field nf_tiled_child(Field parent, const char *name);

// The list under `key` in JSON, or else the child elements with `tag`, which is null for all of them.
typedef struct Children {
    Field list;
    const char *tag;
    uint32_t next;
} Children;

Children nf_tiled_children(Field parent, const char *key, const char *tag);

// Returns false after the last. A map in place of the list gives its values, each under its key as a name.
bool nf_tiled_next(Children *children, Field *child);
