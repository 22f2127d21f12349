// navfolk: non-player characters for any game. This header brings in the whole core library.
// import.h belongs to an optional library, and is included on its own.
#ifndef NAVFOLK_NAVFOLK_H
#define NAVFOLK_NAVFOLK_H

#include "navfolk/agent.h"
#include "navfolk/bake.h"
#include "navfolk/base.h"
#include "navfolk/brain.h"
#include "navfolk/combat.h"
#include "navfolk/debug.h"
#include "navfolk/detail.h"
#include "navfolk/event.h"
#include "navfolk/group.h"
#include "navfolk/level.h"
#include "navfolk/link.h"
#include "navfolk/obstacle.h"
#include "navfolk/part.h"
#include "navfolk/patrol.h"
#include "navfolk/query.h"
#include "navfolk/region.h"
#include "navfolk/roads.h"
#include "navfolk/sense.h"
#include "navfolk/state.h"
#include "navfolk/stream.h"
#include "navfolk/symbol.h"
#include "navfolk/tactics.h"
#include "navfolk/tasks.h"
#include "navfolk/terrain.h"
#include "navfolk/traffic.h"
#include "navfolk/world.h"

#endif
