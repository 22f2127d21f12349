// The library's debug layers, as the tools offer them.
#pragma once

#include <stdint.h>

typedef struct {
    const char *label;
    uint32_t layers;
} Overlay;

extern const Overlay overlays[]; // ended by a null label
