// Numbers that read the same in every locale.
#pragma once

#include "text/source.h"

// Takes a finite decimal number, such as -1.5e3, from the front of the text. Returns false if there is none.
bool nf_number_take(Text *text, double *value);

// Whether the whole text is such a number.
bool nf_number_parse(Text text, double *value);

// What to add to a message about text that is not a number: advice on a decimal comma, or nothing.
const char *nf_number_advice(Text text);

// A time written as h:m:s or d:h:m:s.
bool nf_clock_parse(const char *text, double *seconds);
