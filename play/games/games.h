// The six games. docs/games.md has their rules.
#pragma once

#include "stage/page.h"

extern const Page priests_page, patrol_page, guardian_page, war_page, city_page, army_page;
