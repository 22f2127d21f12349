// Text, line by line and word by word.
#pragma once

#include "text/source.h"

// The arguments that print a Text with "%.*s", cut short if it is long.
#define SHOWN(text) (int)((text).size < 60 ? (text).size : 60), (text).bytes

typedef struct Lines {
    Text rest;
    uint32_t number; // of the line last taken, from 1
} Lines;

Text nf_text_without_bom(Text text);
bool nf_text_is(Text text, const char *word);

// Takes the next word from the front of the text. It is empty if there is none.
Text nf_text_take_word(Text *text);

// Refuses a source that is not text.
nfk_status nf_lines_start(const Source *source, Lines *lines);

// Takes the next line, without its ending or trailing blanks. Returns false past the last.
bool nf_lines_take(Lines *lines, Text *line);
