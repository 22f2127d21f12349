// Numbers as text. The program never sets a locale, so the decimal mark is always a point.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DECIMAL_SIZE 32 // the most bytes that put_decimal writes

// True if the whole text is one finite number.
bool parse_number(const char *text, double *value);

// Writes a value rounded to at most 6 decimals, with no trailing zeros and no terminator, and returns its end.
// A trace holds millions of numbers, and printf would take most of the run's time.
char *put_decimal(char *at, double value, int decimals);

// "s" unless the count is 1.
const char *plural(uint64_t count);
