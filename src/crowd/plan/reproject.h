// Agents on a level that changes. An edit replaces the polygons of its tiles, so the positions of the agents on them
// are noted before the edit and projected onto the new polygons after it. Agents whose routes are affected then plan
// again.
#pragma once

#include "crowd/plan/footing.h"
#include "nav/carve/change.h"

typedef struct {
    ARRAY(Reprojection) walkers;
    FormerGround former_ground;
    bool rebakes; // the edit replaces baked tiles, or changes which are loaded
    bool holds_request;
    Vec3 start, goal; // of the request
} Reprojections;

// Lists the walkers on drafted tiles, and those whose profile now needs another variant, and makes room for their
// events. It changes nothing else.
bool nf_crowd_list_reprojections(const CrowdStep *step, const LevelChanges *changes, Reprojections *reprojections);

// Puts the listed agents on the edited meshes, and the stranded ones too where it can.
void nf_crowd_reproject(CrowdStep *step, Reprojections *reprojections);

void nf_reprojections_free(const Memory *memory, Reprojections *reprojections);

// Has agents plan again if the changes have blocked their routes, or may have opened shorter ones.
void nf_crowd_review_routes(const CrowdStep *step, const DynamicLevel *dynamic, const LevelChanges *changes);

// Has a walker plan again, if it is under way or once found no way.
void nf_walker_reconsider(Crowd *crowd, Walker *walker);
