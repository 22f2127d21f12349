// Debug drawing of spots, claims, squads and the candidates of picks.
#include "brain/tactics/pick.h"
#include "brain/tactics/squads.h"

#define VACANT_COLOUR 0x2f8fd0ffU
#define HELD_COLOUR 0xe08a20ffU
#define DISABLED_COLOUR 0x80808080U
#define REJECTED_COLOUR 0x50505070U
#define BAR_HEIGHT 1.5 // metres, over the best candidate

static void draw_spot(Canvas *canvas, const Spot *spot) {
    Vec3 at = metres_of3(spot->at);
    uint32_t colour = spot->holder == NONE ? VACANT_COLOUR : HELD_COLOUR;
    if (!spot->is_enabled) colour = DISABLED_COLOUR;
    nf_draw_disc(canvas, at, 0.25, colour);
    if (!is_zero(spot->facing)) nf_draw_line(canvas, at, moved(at, scale(widen(spot->facing), 0.6)), colour);
}

// From red for the worst that passes, to green for the best.
static void draw_candidates(Canvas *canvas, const Candidate *candidates, uint32_t count) {
    uint32_t passed = 0;
    while (passed < count && !candidates[passed].rejected_by) passed++;
    for (uint32_t i = passed; i < count; i++) nf_draw_disc(canvas, candidates[i].position, 0.1, REJECTED_COLOUR);
    for (uint32_t i = 0; i < passed; i++) {
        double worst = candidates[passed - 1].score;
        double span = candidates[0].score - worst;
        double share = span > 0 ? (candidates[i].score - worst) / span : 1;
        uint32_t green = (uint32_t)(200 * share);
        uint32_t colour = (230 - green) << 24 | green << 16 | 0x30e0U;
        nf_draw_disc(canvas, candidates[i].position, i == 0 ? 0.3 : 0.16, colour);
        nf_draw_line(canvas, candidates[i].position, raised_by(candidates[i].position, BAR_HEIGHT * share), colour);
    }
}

// A pick is drawn only while the agent is in the state that made it.
static void draw_last_pick(Canvas *canvas, const BrainStep *step, uint32_t slot) {
    const BrainInstance *instance = instance_at(step->brains, slot);
    if (!instance || !instance->last_pick || instance->stopped_by_death) return;
    AgentContext agent = nf_agent_context(step, slot);
    const Node *node = last_pick_of(&agent);
    if (!is_within_state(&step->brains->library, instance->state, node->state)) return;
    Candidate candidates[NFK_MAX_CANDIDATES];
    draw_candidates(canvas, candidates, nf_pick_all(&agent, node, candidates));
}

void nf_tactics_draw(Canvas *canvas, BrainStep step) {
    const Brains *brains = step.brains;
    const Body *bodies = step.context->entities->bodies.items;
    uint64_t work = 0;
    step.work = &work;
    for (uint32_t i = 0; i < brains->spots.all.count; i++) draw_spot(canvas, &brains->spots.all.items[i]);
    for (uint32_t i = 0; i < brains->claims.count; i++) {
        const PlaceClaim *claim = &brains->claims.items[i];
        nf_draw_line(canvas, bodies[claim->slot].pose.position, metres_of3(claim->at), HELD_COLOUR);
        nf_draw_disc(canvas, metres_of3(claim->at), bodies[claim->slot].radius, (HELD_COLOUR & ~0xffU) | 0x50);
    }
    for (uint32_t i = 1; i < brains->members.count; i++) {
        const SquadMember *member = &brains->members.items[i];
        if (member[-1].squad != member->squad) continue;
        const Body *body = &bodies[member->slot];
        nf_draw_line(canvas, bodies[member[-1].slot].pose.position, body->pose.position, team_colour(body->team, 0x60));
    }
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) draw_last_pick(canvas, &step, slot);
    canvas->out_of_memory |= step.context->out_of_memory;
}
