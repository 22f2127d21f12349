// What the inspector says of someone: what it is doing, and why.
#pragma once

#include "stage/stage.h"

typedef struct {
    const char *label;
    char value[320];
} Fact;

typedef struct {
    Fact items[14];
    uint32_t count;
} Facts;

Facts facts_about(const Stage *stage, const Figure *figure);

bool has_brain(const Stage *stage, Subject subject);

// The name to show for someone, even one who has none.
typedef struct {
    char text[NFK_MAX_NAME + 1];
} Name;

Name name_of(const Stage *stage, Subject subject);
