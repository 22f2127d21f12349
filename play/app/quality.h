// How much the renderer spends on a frame.
#pragma once

typedef enum { QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH, QUALITY_COUNT } Quality;

static inline const char *quality_name(Quality quality) {
    static const char *const names[] = {"low", "medium", "high"};
    return names[quality];
}
