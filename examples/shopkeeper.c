// A shopkeeper stands at her counter. When she hears a shot, she runs to the alarm bell, rings it and hides.
// The game makes the noise and plays the "ring" action. shopkeeper.yaml tells the same story as a scene.
#include <math.h>
#include <navfolk/navfolk.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Seconds.
#define SHOT_TIME 3
#define RING_LENGTH 2 // of the game's animation
#define STORY_LENGTH 20

static const nfk_vec3 counter = {6, 0, 6.5}, bell = {10.5, 0, 1.5}, hideout = {10, 0, 14}, street = {17, 0, 12};

// clang-format off
static const nfk_brain_line brain[] = {
    NFK_BRAIN_START("serve"),
    NFK_BRAIN_VARIABLE("bell", "point", 0),
    NFK_BRAIN_VARIABLE("hideout", "point", 0),

    NFK_BRAIN_STATE("serve"),
        NFK_BRAIN_NODE(0, "stand"),
    NFK_BRAIN_GO("alarm"), NFK_BRAIN_NODE(0, "heard_noise"),

    NFK_BRAIN_STATE("alarm"),
        NFK_BRAIN_NODE(0, "sequence"),
            NFK_BRAIN_NODE(1, "move_to"), NFK_BRAIN_WORD("place", "bell"),
            NFK_BRAIN_NODE(1, "action"), NFK_BRAIN_WORD("name", "ring"),
    NFK_BRAIN_GO("hide"), NFK_BRAIN_NODE(0, "any"), NFK_BRAIN_NODE(1, "done"), NFK_BRAIN_NODE(1, "failed"),

    NFK_BRAIN_STATE("hide"),
        NFK_BRAIN_NODE(0, "move_to"), NFK_BRAIN_WORD("place", "hideout"),
};
// clang-format on

typedef struct {
    nfk_world *world;
    nfk_agent shopkeeper;
    bool is_ringing, has_rung;
    uint32_t ticket; // of the ringing
    double ringing_ends;
} Game;

static void check(const Game *game, nfk_status status) {
    if (status == NFK_OK) return;
    fprintf(stderr, "%s\n", nfk_world_error(game->world));
    exit(1);
}

static void add_wall(const Game *game, double x0, double z0, double x1, double z1, double height) {
    const nfk_vec3 corners[] = {{x0, 0, z0}, {x1, 0, z0}, {x1, 0, z1}, {x0, 0, z1}};
    check(game, nfk_level_add_wall(game->world, corners, 4, height));
}

static void build_shop(const Game *game) {
    check(game, nfk_level_set_floor(game->world, (nfk_vec3[]){{0, 0, 0}, {24, 0, 0}, {24, 0, 16}, {0, 0, 16}}, 4));
    add_wall(game, 12, 0, 12.5, 6, 3); // the shop front, with its door
    add_wall(game, 12, 8, 12.5, 16, 3);
    add_wall(game, 7, 4, 8, 9, 1);      // the counter
    add_wall(game, 2, 11, 12, 11.5, 3); // the back room
}

static void set_place(const Game *game, const char *variable, nfk_vec3 point) {
    nfk_value value = {.type = NFK_VALUE_POINT, .is_set = 1, .point = point};
    check(game, nfk_agent_set_variable(game->world, game->shopkeeper, variable, &value));
}

static void add_shopkeeper(Game *game) {
    check(game, nfk_brain_set(game->world, "shopkeeper", brain, sizeof brain / sizeof *brain, sizeof *brain, NULL));
    nfk_agent_def def = nfk_agent_defaults(game->world);
    def.position = counter;
    def.speed = 4;
    def.brain = "shopkeeper";
    check(game, nfk_navmesh_bake(game->world, def.radius));
    check(game, nfk_agent_create(game->world, &def, &game->shopkeeper));
    set_place(game, "bell", bell);
    set_place(game, "hideout", hideout);
}

static void fire_shot(const Game *game) {
    nfk_noise_def shot = nfk_noise_defaults(game->world);
    shot.position = street;
    shot.range = 25;
    check(game, nfk_world_make_noise(game->world, &shot));
    printf("%5.2f s: a shot in the street\n", nfk_world_time(game->world));
}

static bool is_at(const Game *game, nfk_vec3 place) {
    nfk_pose pose;
    check(game, nfk_agent_get_poses(game->world, &game->shopkeeper, 1, &pose, sizeof pose));
    return hypot(pose.position.x - place.x, pose.position.z - place.z) < 1;
}

static void handle(Game *game, const nfk_event *event) {
    const char *name = nfk_symbol_text(game->world, event->name);
    printf("%5.2f s: %s %s\n", event->time, nfk_event_name(event->type), name);
    if (event->type == NFK_EVENT_ACTION && strcmp(name, "ring") == 0) {
        game->is_ringing = true;
        game->ticket = event->ticket;
        game->ringing_ends = event->time + RING_LENGTH;
    } else if (event->type == NFK_EVENT_CANCELLED && event->ticket == game->ticket) {
        game->is_ringing = false;
    }
}

// Stands in for the game's animation system.
static void animate(Game *game) {
    if (!game->is_ringing || nfk_world_time(game->world) < game->ringing_ends) return;
    game->is_ringing = false;
    game->has_rung = is_at(game, bell);
    check(game, nfk_agent_finish_action(game->world, game->shopkeeper, game->ticket, game->has_rung));
}

static void play_until(Game *game, double time) {
    while (nfk_world_time(game->world) < time) {
        check(game, nfk_world_step(game->world));
        nfk_events events = nfk_world_events(game->world);
        for (uint32_t i = 0; i < events.count; i++) handle(game, nfk_event_at(events, i));
        animate(game);
    }
}

int main(void) {
    Game game = {.world = nfk_world_create(NULL, NULL)};
    if (!game.world) return 1;
    build_shop(&game);
    add_shopkeeper(&game);

    play_until(&game, SHOT_TIME);
    bool served = is_at(&game, counter);
    fire_shot(&game);
    play_until(&game, STORY_LENGTH);

    bool went_well = served && game.has_rung && is_at(&game, hideout);
    puts(went_well ? "She rang the bell and hid." : "The story went wrong.");
    nfk_world_destroy(game.world);
    return went_well ? 0 : 1;
}
