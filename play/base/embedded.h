// Files that are compiled in, so that the program stands alone. embed.cmake writes the tables.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name; // null in a table's last row
    const unsigned char *bytes;
    size_t size;
} Embedded;

extern const Embedded embedded_fonts[];  // for text, and for headings
extern const Embedded embedded_scenes[]; // as saves
