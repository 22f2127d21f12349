// The invariants of the whole world. Each area checks its own.
#include "world/world.h"

Flaw nf_world_validate_state(nfk_world *world) {
    NF_EXPECT_VALID(nf_entities_validate(&world->content.state.entities));
    NF_EXPECT_VALID(nf_nav_validate(nf_nav_of(world)));
    NF_EXPECT_VALID(nf_senses_validate(nf_senses_of(world), nf_entities_of(world)));
    NF_EXPECT_VALID(nf_combat_validate(nf_combat_of(world), nf_entities_of(world)));

    CrowdStep crowd = nf_crowd_step(world);
    NF_EXPECT_VALID(nf_crowd_validate(&crowd));

    NF_EXPECT_VALID(nf_groups_validate(nf_groups_of(world), nf_entities_of(world)));

    NF_EXPECT_VALID(nf_brains_validate(world));
    NF_EXPECT_VALID(nf_components_validate(world));

    NF_EXPECT_VALID(nf_traffic_validate(world));
    return NULL;
}

Flaw nf_world_validate(nfk_world *world) {
    NF_EXPECT_VALID(nf_parts_validate(nf_nav_of(world)));
    NF_EXPECT_VALID(nf_meshes_validate(&world->content.meshes));
    return nf_world_validate_state(world);
}
