// The scores, the zones and the winner, for the summary. A world with no zones has no match, and adds nothing.
#pragma once

#include <jansson.h>

#include "stage.h"

void match_print(const Stage *stage, FILE *stream);
void match_add_to_json(const Stage *stage, json_t *summary);
