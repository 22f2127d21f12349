// The only files that the importer can open while it is fuzzed: the parts of the input.
// A line `@@@ NAME` starts a file of that name. What comes before the first such line is the main file.
#pragma once

#include "text/source.h"

// Returns the main file.
Text open_folder(Text input);
