// The C# sample's yard in C. It prints the hash that C# must reach.
#include <inttypes.h>
#include <navfolk/navfolk.h>
#include <stdio.h>

int main(void) {
    nfk_world_def settings = nfk_world_defaults();
    settings.axes = NFK_AXES_Y_UP_LEFT_HANDED;
    nfk_world *world = nfk_world_create(&settings, NULL);
    nfk_level_set_floor(world, (nfk_vec3[]){{0, 0, 0}, {40, 0, 0}, {40, 0, 20}, {0, 0, 20}}, 4);
    nfk_level_add_wall(world, (nfk_vec3[]){{19, 0, 6}, {21, 0, 6}, {21, 0, 14}, {19, 0, 14}}, 4, 3);
    nfk_navmesh_bake(world, 0.5);
    nfk_waypoints_set(world, NULL, (nfk_vec3[]){{3, 0, 3}, {37, 0, 3}, {37, 0, 17}, {3, 0, 17}}, 4);

    nfk_agent_def guard = nfk_agent_defaults(world), thief = guard;
    guard.name = guard.brain = "guard";
    guard.position = (nfk_vec3){3, 0, 10};
    guard.team = 1;
    guard.sight_range = 15;
    guard.weapon_range = 8;
    nfk_agent_create(world, &guard, NULL);
    thief.position = (nfk_vec3){24, 0, 10};
    thief.team = 2;
    thief.mover = NFK_MOVER_PLAYER;
    nfk_agent_create(world, &thief, NULL);

    for (int frame = 0; frame < 3600; frame++) nfk_world_advance(world, 1.0 / 60);
    printf("%" PRIx64 "\n", nfk_world_hash(world));
    nfk_world_destroy(world);
    return 0;
}
