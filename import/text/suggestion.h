// "Did you mean": of the words offered, the nearest to one that is not known.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Suggestion {
    const char *unknown;
    const char *nearest; // null while none is near enough
    size_t distance;     // in edits
    bool looks_the_same; // the nearest does, though its bytes differ
    char choices[400];   // the words offered, while they fit
    size_t choices_length;
    char advice[440];
} Suggestion;

void nf_suggestion_offer(Suggestion *suggestion, const char *word);

// The end of a message: `; did you mean "speed"?`, or else the choices if they are few, or else nothing.
const char *nf_suggestion_advice(Suggestion *suggestion);
