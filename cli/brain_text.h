// A brain's outline as the text of a scene's `brains` section, which loads back as the same brain.
#pragma once

#include <stdio.h>

#include "navfolk/brain.h"

void brain_text_write(const char *name, const nfk_brain_line *lines, uint32_t count, FILE *stream);
