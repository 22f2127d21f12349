// The town from above, with its zones and soldiers.
#pragma once

#include "stage/stage.h"

// Returns whether it was clicked, and where in the level.
bool show_minimap(const Stage *stage, Ui *ui, Rect area, nfk_agent player, vec3s *clicked);
