#include "text/suggestion.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LETTERS = 40 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// ASCII's cases differ by one bit.
static bool same_letter(char a, char b) {
    return (a | 0x20) == (b | 0x20);
}

// An edit adds, drops or changes a letter, or swaps two neighbours.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a);
    size_t columns = strlen(b);
    if (rows > MAX_LETTERS || columns > MAX_LETTERS) return SIZE_MAX;
    uint8_t edits[MAX_LETTERS + 1][MAX_LETTERS + 1] = {0};
    for (size_t j = 0; j <= columns; j++) edits[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= rows; i++) {
        edits[i][0] = (uint8_t)i;
        for (size_t j = 1; j <= columns; j++) {
            size_t best = 1 + least(edits[i - 1][j], edits[i][j - 1]);
            best = least(best, edits[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0U : 1U));
            bool swapped = i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]);
            edits[i][j] = (uint8_t)(swapped ? least(best, edits[i - 2][j - 2] + 1U) : best);
        }
    }
    return edits[rows][columns];
}

// U+0300 to U+036F, in UTF-8.
static bool is_accent(const char *text) {
    return (uint8_t)text[0] == 0xcc || ((uint8_t)text[0] == 0xcd && (uint8_t)text[1] < 0xb0);
}

// The bytes of the first letter, with the accents that follow it.
static size_t letter_size(const char *text, bool *has_accents) {
    size_t size = 1;
    for (*has_accents = false; ((uint8_t)text[size] & 0xc0) == 0x80 || is_accent(text + size); size++)
        *has_accents |= is_accent(text + size);
    return size;
}

// Whether they differ only where one has a letter and an accent, as macOS names files, and the other has one character.
static bool is_respelt(const char *a, const char *b) {
    while (*a && *b) {
        bool a_has_accents = false, b_has_accents = false;
        size_t a_size = letter_size(a, &a_has_accents), b_size = letter_size(b, &b_has_accents);
        bool is_same = a_size == b_size && memcmp(a, b, a_size) == 0;
        if (!is_same && (a_has_accents == b_has_accents || least(a_size, b_size) == 1)) return false;
        a += a_size;
        b += b_size;
    }
    return *a == *b;
}

static void list_choice(Suggestion *suggestion, const char *word) {
    size_t used = suggestion->choices_length;
    if (used >= sizeof suggestion->choices) return;
    suggestion->choices_length +=
        (size_t)snprintf(suggestion->choices + used, sizeof suggestion->choices - used, "%s%s", used ? ", " : "", word);
}

void nf_suggestion_offer(Suggestion *suggestion, const char *word) {
    list_choice(suggestion, word);
    bool looks_the_same = strcmp(suggestion->unknown, word) != 0 && is_respelt(suggestion->unknown, word);
    size_t distance = looks_the_same ? 0 : edit_distance(suggestion->unknown, word);
    if (distance > 1 + strlen(suggestion->unknown) / 7) return;
    if (suggestion->nearest && distance >= suggestion->distance) return;
    suggestion->nearest = word;
    suggestion->distance = distance;
    suggestion->looks_the_same = looks_the_same;
}

const char *nf_suggestion_advice(Suggestion *suggestion) {
    if (suggestion->nearest) {
        (void)snprintf(suggestion->advice, sizeof suggestion->advice, "; did you mean \"%s\"?%s", suggestion->nearest,
                       suggestion->looks_the_same ? " Its accents are encoded differently: copy and paste it" : "");
    } else if (suggestion->choices_length > 0 && suggestion->choices_length < sizeof suggestion->choices) {
        (void)snprintf(suggestion->advice, sizeof suggestion->advice, "; the choices are: %s", suggestion->choices);
    }
    return suggestion->advice;
}
