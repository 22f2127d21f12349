// Rollback, as a networked game does it. Two peers run the same yard, in which a remote player sends a thief about.
// One peer hears of each order at once. The other hears 8 steps late: it restores the checkpoint of that step, and
// plays those steps again with the order in place. Both must then hold the same bits.
#include <inttypes.h>
#include <navfolk/navfolk.h>
#include <stdio.h>
#include <stdlib.h>

#define DELAY 8 // steps
#define HISTORY (DELAY + 1)
#define ORDER_COUNT 3

typedef struct {
    uint64_t step;
    nfk_vec3 goal;
} Order;

typedef struct {
    nfk_world *world;
    nfk_agent thief;
    nfk_checkpoint *history[HISTORY]; // a ring: the world before each of the last steps
    int orders_heard;
} Peer;

static const Order orders[ORDER_COUNT] = {{20, {15, 0, 4}}, {95, {28, 0, 16}}, {170, {3, 0, 17}}};

static void check(const Peer *peer, nfk_status status) {
    if (status == NFK_OK) return;
    fprintf(stderr, "%s\n", nfk_world_error(peer->world));
    exit(1);
}

static Peer join(void) {
    Peer peer = {.world = nfk_world_create(NULL, NULL)};
    check(&peer, nfk_level_set_floor(peer.world, (nfk_vec3[]){{0, 0, 0}, {30, 0, 0}, {30, 0, 20}, {0, 0, 20}}, 4));
    check(&peer, nfk_navmesh_bake(peer.world, 0.5));

    nfk_agent_def guard = nfk_agent_defaults(peer.world), thief = guard;
    guard.position = (nfk_vec3){5, 0, 10};
    guard.team = 1;
    guard.sight_range = 15;
    guard.brain = "guard";
    check(&peer, nfk_agent_create(peer.world, &guard, NULL));
    thief.position = (nfk_vec3){27, 0, 3};
    thief.team = 2;
    check(&peer, nfk_agent_create(peer.world, &thief, &peer.thief));

    for (int i = 0; i < HISTORY; i++) check(&peer, nfk_checkpoint_create(peer.world, &peer.history[i]));
    return peer;
}

static void leave(Peer *peer) {
    for (int i = 0; i < HISTORY; i++) nfk_checkpoint_destroy(peer->history[i]);
    nfk_world_destroy(peer->world);
}

static void play_until(Peer *peer, uint64_t last) {
    for (uint64_t step = nfk_world_steps(peer->world); step < last; step++) {
        check(peer, nfk_checkpoint_take(peer->history[step % HISTORY]));
        for (int i = 0; i < peer->orders_heard; i++) {
            if (orders[i].step == step) check(peer, nfk_agent_go_to(peer->world, peer->thief, orders[i].goal));
        }
        check(peer, nfk_world_step(peer->world));
    }
}

static void hear_late_order(Peer *peer) {
    uint64_t now = nfk_world_steps(peer->world), then = orders[peer->orders_heard++].step;
    check(peer, nfk_checkpoint_restore(peer->history[then % HISTORY]));
    play_until(peer, now);
}

int main(void) {
    Peer prompt = join(), late = join();
    prompt.orders_heard = ORDER_COUNT;
    int mended = 0;
    for (int i = 0; i < ORDER_COUNT; i++) {
        play_until(&prompt, orders[i].step + DELAY);
        play_until(&late, orders[i].step + DELAY);
        uint64_t truth = nfk_world_hash(prompt.world), guess = nfk_world_hash(late.world);
        hear_late_order(&late);
        printf("step %3" PRIu64 ": guessed %016" PRIx64 ", rolled back to %016" PRIx64 "; the peer has %016" PRIx64
               "\n",
               nfk_world_steps(late.world), guess, nfk_world_hash(late.world), truth);
        mended += guess != truth && nfk_world_hash(late.world) == truth;
    }
    leave(&prompt);
    leave(&late);
    return mended == ORDER_COUNT ? 0 : 1;
}
