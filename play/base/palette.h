// The colours of everything, as 0xRRGGBBAA in sRGB.
#pragma once

#include <stdint.h>

typedef uint32_t Colour;

#define WHITE 0xffffffffU
#define CREAM 0xf6eedcffU
#define SAND 0xe4d2a4ffU
#define STRAW 0xe3bd5cffU
#define CARDBOARD 0xcfa06affU
#define WOOD 0x9c6a44ffU
#define DARK_WOOD 0x62422fffU
#define EARTH 0x8f6f4effU
#define STONE 0xc4bdb0ffU
#define DARK_STONE 0x8d8a8bffU
#define SLATE 0x59667cffU
#define ASPHALT 0x565c6bffU
#define CHARCOAL 0x2e3140ffU
#define STEEL 0xb4bfccffU
#define GLASS 0x86b9d6ffU
#define GRASS 0x8fc063ffU
#define LEAF 0x5fa654ffU
#define PINE 0x38805affU
#define WATER 0x3fa3c9ffU
#define SKY 0x7cbdeeffU
#define HAZE 0xd9ebf2ffU
#define SKIN 0xf0bf9affU
#define TERRACOTTA 0xcf6a4bffU
#define RED 0xe2504affU
#define ORANGE 0xf28c38ffU
#define GOLD 0xffc94affU
#define GREEN 0x53c878ffU
#define TEAL 0x2fb5adffU
#define BLUE 0x4486e8ffU
#define VIOLET 0x9a6ddbffU
#define PINK 0xf08aaeffU

// The interface: pale text on dark panels, with one accent.
#define INK 0x1b2233ffU
#define PANEL 0x1b2233f0U
#define TEXT 0xf4f1e8ffU
#define FAINT 0xa3aec4ffU
#define ACCENT GOLD

// With an opacity from 0 to 1.
Colour faded(Colour colour, float opacity);

// Darker below 1, and lighter above it. The alpha stays.
Colour shaded(Colour colour, float factor);

Colour blended(Colour from, Colour to, float share);

// Multiplied by its alpha, as the renderer blends.
Colour premultiplied(Colour colour);

// Red, blue, green ... for teams 1, 2, 3 ..., and grey for 0.
Colour team_colour(uint32_t team);
