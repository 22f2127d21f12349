#include "base/palette.h"

#include "base/list.h"

static uint32_t byte_of(float value) {
    if (value >= 255) return 255;
    return value > 0 ? (uint32_t)(value + 0.5f) : 0;
}

static float channel(Colour colour, int shift) {
    return (float)(colour >> shift & 0xff);
}

Colour faded(Colour colour, float opacity) {
    return (colour & ~0xffU) | byte_of(255 * opacity);
}

Colour shaded(Colour colour, float factor) {
    Colour result = colour & 0xff;
    for (int shift = 8; shift < 32; shift += 8) result |= byte_of(channel(colour, shift) * factor) << shift;
    return result;
}

Colour blended(Colour from, Colour to, float share) {
    Colour result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        result |= byte_of(channel(from, shift) + (channel(to, shift) - channel(from, shift)) * share) << shift;
    }
    return result;
}

Colour team_colour(uint32_t team) {
    static const Colour colours[] = {RED, BLUE, GREEN, GOLD, VIOLET, TEAL};
    return team ? colours[(team - 1) % COUNT_OF(colours)] : STEEL;
}

Colour premultiplied(Colour colour) {
    uint32_t alpha = colour & 0xff;
    Colour result = alpha;
    for (int shift = 8; shift < 32; shift += 8) result |= (colour >> shift & 0xff) * alpha / 255 << shift;
    return result;
}
