// The C# sample's yard in C, with a thief who runs into the wall. It prints the hash that C# and Lua must reach.
#include <inttypes.h>
#include <navfolk/navfolk.h>
#include <stdio.h>

static int has_died(const nfk_world *world) {
    nfk_events events = nfk_world_events(world);
    for (uint32_t i = 0; i < events.count; i++)
        if (nfk_event_at(events, i)->type == NFK_EVENT_DIED) return 1;
    return 0;
}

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
    nfk_agent player;
    nfk_agent_create(world, &thief, &player);
    nfk_query *ground;
    nfk_query_create(world, NULL, &ground);

    const double seconds = 1.0 / 60;
    nfk_pose pose = {thief.position, .facing = {-1, 0, 0}, .velocity = {-1, 0, 0}};
    while (!has_died(world)) {
        nfk_query_line(ground, pose.position, (nfk_vec3){pose.position.x - seconds, 0, pose.position.z},
                       &pose.position);
        nfk_agent_set_poses(world, &player, 1, &pose, sizeof pose);
        nfk_world_advance(world, seconds);
        if (nfk_world_time(world) > 120) return 1;
    }
    printf("%016" PRIx64 "\n", nfk_world_hash(world));
    nfk_query_destroy(ground);
    nfk_world_destroy(world);
    return 0;
}
