// One agent walks round a wall.
#include <navfolk/navfolk.h>
#include <stdio.h>

int main(void) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_level_set_floor(world, (nfk_vec3[]){{0, 0, 0}, {20, 0, 0}, {20, 0, 10}, {0, 0, 10}}, 4);
    nfk_level_add_wall(world, (nfk_vec3[]){{9, 0, 0}, {11, 0, 0}, {11, 0, 7}, {9, 0, 7}}, 4, 3);
    nfk_agent_def def = nfk_agent_defaults(world);
    def.position = (nfk_vec3){2, 0, 2};
    nfk_navmesh_bake(world, def.radius);

    nfk_agent walker = {0};
    nfk_agent_create(world, &def, &walker);
    nfk_status status = nfk_agent_go_to(world, walker, (nfk_vec3){18, 0, 2});
    while (status == NFK_OK && nfk_world_events(world).count == 0) status = nfk_world_step(world);

    uint32_t outcome = status == NFK_OK ? nfk_event_at(nfk_world_events(world), 0)->type : 0;
    printf("%s after %.1f s\n", outcome ? nfk_event_name(outcome) : nfk_world_error(world), nfk_world_time(world));
    nfk_world_destroy(world);
    return outcome == NFK_EVENT_ARRIVED ? 0 : 1;
}
