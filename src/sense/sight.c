// Sight. Each observer looks a few times a second, in the steps that its phase picks. A look finds the nearest bodies
// of interest in its field of view, casts rays to each, and then raises or fades its awareness of every contact.
//
// Looks run in parallel, and each changes only its own observer. Their events are posted afterwards, in slot order.
#include "sense/sight.h"

#include "base/prefetch.h"
#include "sense/phases.h"

#define MAX_CANDIDATES 24  // the nearest bodies in view; any beyond them go unseen
#define LOW_DETAIL_LOOKS 4 // an observer with low detail takes one look in this many
#define LOOKERS_AHEAD 2    // to prefetch
#define LOOKERS_A_TASK 32
#define SLOTS_A_TASK 1024
#define SLOTS_AHEAD 8
#define FIRST_LOOKS 256                    // about so many observers look in the first step, out of their turn
#define SLACK 1e-3                         // metres by which the lattice may misplace a body
#define AT_ONCE 0.25                       // the share of its range within which an observer spots at once
#define MARK_FOR_ANYONE (NFK_MAX_TEAM + 1) // the mark of a corpse or a prop; a living body's mark is its team
#define MARK_COUNT (MARK_FOR_ANYONE + 1)

typedef struct {
    uint32_t slots[MAX_CANDIDATES];
    double order[MAX_CANDIDATES]; // rising
    uint32_t count;
} Candidates;

typedef struct {
    const SenseStep *step;
    bool host_casts_rays;
    uint32_t period;   // in steps
    uint32_t turns;    // how many of a period's steps have their looks in this one
    uint8_t *marks;    // by sorted index: whom a body is of interest to
    uint32_t *lookers; // the slots that look, or have answers from the host to apply, in this step
    uint32_t looker_count;
    uint32_t largest_team; // it scans only `of_interest`; NONE if there was no memory for that index
} SightPass;

static uint32_t period_of(const SightPass *pass, const Body *body) {
    return body->turn ? LOW_DETAIL_LOOKS * pass->period : pass->period;
}

static uint8_t mark_of(const Body *body) {
    return body->dead || body->conspicuous ? MARK_FOR_ANYONE : body->team;
}

static bool is_of_interest(uint32_t team, uint8_t mark) {
    return mark == MARK_FOR_ANYONE || are_rivals(team, mark);
}

double nf_gaze_cosine(const Viewpoint *viewpoint, const Body *target) {
    const Pose *pose = &viewpoint->body->pose;
    if (!viewpoint->eye_pose) {
        Vec2 way = sub(ground_of(target->pose.position), ground_of(pose->position));
        return dot(pose->facing, unit_or(way, pose->facing));
    }
    Vec3 way = sub3(head_of(target), eyes_of(viewpoint));
    return dot3(viewpoint->eye_pose->direction, way) / max_of(length3(way), 1e-9);
}

uint32_t nf_view_reason(const Viewpoint *viewpoint, const Entities *entities, uint32_t target) {
    const Body *body = viewpoint->body;
    const Body *other = &entities->bodies.items[target];
    double range = viewpoint->sensing->range;
    if (range == 0 || body->dead) return NFK_SIGHT_BLIND;
    if (other == body || !is_of_interest(body->team, mark_of(other))) return NFK_SIGHT_NO_INTEREST;
    double away = distance3(body->pose.position, other->pose.position);
    if (away > range) return NFK_SIGHT_TOO_FAR;
    if (away >= range * presence_of(entities, target)->visibility + SOON) return NFK_SIGHT_TOO_DIM;
    return nf_gaze_cosine(viewpoint, other) < viewpoint->sensing->cos_half_fov ? NFK_SIGHT_OUT_OF_VIEW
                                                                               : NFK_SIGHT_CLEAR;
}

static void add_candidate(Candidates *candidates, uint32_t slot, double order) {
    if (candidates->count == MAX_CANDIDATES && order >= candidates->order[--candidates->count]) {
        candidates->count++;
        return;
    }
    uint32_t at = candidates->count++;
    for (; at > 0 && order < candidates->order[at - 1]; at--) {
        candidates->slots[at] = candidates->slots[at - 1];
        candidates->order[at] = candidates->order[at - 1];
    }
    candidates->slots[at] = slot;
    candidates->order[at] = order;
}

// How far a field of view reaches along an axis, as a share of its range. `cosine` is between the axis and the gaze.
static double extent_of_view(double cosine, double cos_half_fov) {
    if (cosine >= cos_half_fov) return 1;
    double sines = sqrt(max_of((1 - cosine * cosine) * (1 - cos_half_fov * cos_half_fov), 0));
    return max_of(cosine * cos_half_fov + sines, 0) + 1e-3;
}

// The field of view of posed eyes is a cone that may tilt, so its box is the whole range.
static Box box_in_view(const Viewpoint *viewpoint) {
    Vec2 here = ground_of(viewpoint->body->pose.position);
    Vec2 gaze = viewpoint->body->pose.facing;
    double edge = viewpoint->eye_pose ? -2 : viewpoint->sensing->cos_half_fov;
    Vec2 low = {extent_of_view(-gaze.x, edge), extent_of_view(-gaze.z, edge)};
    Vec2 high = {extent_of_view(gaze.x, edge), extent_of_view(gaze.z, edge)};
    double range = viewpoint->sensing->range;
    return (Box){point_of(sub(here, scale(low, range))), point_of(add(here, scale(high, range)))};
}

// Living enemies come before corpses and props, and nearer bodies before farther ones.
static void find_candidates(const SightPass *pass, const Viewpoint *viewpoint, Candidates *candidates) {
    const SenseStep *step = pass->step;
    const Entities *entities = step->context->entities;
    bool is_of_largest_team = viewpoint->body->team == pass->largest_team;
    const SpatialIndex *spatial = is_of_largest_team ? &step->scratch->of_interest : step->context->spatial;
    Vec3 here = viewpoint->body->pose.position;
    double range = viewpoint->sensing->range;
    SpatialScan scan = scan_box(spatial, box_in_view(viewpoint));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        if (!is_of_largest_team && !is_of_interest(viewpoint->body->team, pass->marks[sorted])) continue;
        Vec2 way = sub(metres_of(sorted_point(spatial, sorted)), ground_of(here));
        if (dot(way, way) > (range + SLACK) * (range + SLACK)) continue; // without reading the body
        uint32_t other = spatial->slots.items[sorted];
        if (nf_view_reason(viewpoint, entities, other) != NFK_SIGHT_CLEAR) continue;
        double away = distance3(here, entities->bodies.items[other].pose.position);
        add_candidate(candidates, other, is_threat(entities, viewpoint->slot, other) ? away : away + range);
    }
}

static bool has_free_contact(const Observer *observer) {
    bool has_one = false;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) has_one |= !observer->contacts[i].who.id;
    return has_one;
}

// Casts rays to each candidate, or asks the host to, until the contacts are full. A corpse or a prop never displaces a
// contact, or a row of them would be noticed over and over. A new enemy that finds no contact to take still counts as
// seen, so the farthest enemy is lost and the next look has room.
static void view_candidates(const SightPass *pass, const Viewpoint *viewpoint, const Candidates *candidates) {
    const SenseStep *step = pass->step;
    const Entities *entities = step->context->entities;
    Observer *observer = viewpoint->observer;
    Vec3 eyes = eyes_of(viewpoint);
    for (uint32_t i = 0, seen = 0; i < candidates->count && seen < NFK_MAX_CONTACTS; i++) {
        const Body *body = &entities->bodies.items[candidates->slots[i]];
        if (!pass->host_casts_rays && !body_shows(step->obstructions, RAY_SIGHT, eyes, body, SIDE_SHARE)) continue;
        nfk_agent who = handle_of(entities, candidates->slots[i]);
        Contact *contact = contact_with(observer, who);
        if (!contact && (is_threat(entities, viewpoint->slot, candidates->slots[i]) || has_free_contact(observer)))
            contact = nf_new_contact(step->context, observer, who);
        if (contact) contact->view = pass->host_casts_rays ? VIEW_ASKED : VIEW_CLEAR;
        seen++;
    }
}

static void change_awareness(Contact *contact, double share) {
    contact->awareness = (uint16_t)clamp(contact->awareness + share * FULLY_AWARE, 0, FULLY_AWARE);
}

static void lose_sight(const Viewpoint *viewpoint, Contact *contact, double seconds) {
    contact->just_lost = contact->spotted;
    contact->spotted = false;
    if (contact->awareness) change_awareness(contact, -seconds / max_of(viewpoint->sensing->fade_seconds, SOON));
}

static void keep_in_sight(const StepContext *context, const Viewpoint *viewpoint, Contact *contact, uint32_t target,
                          double seconds) {
    NF_ASSERT(slot_of(context->entities, contact->who) == target);
    Vec3 place = context->entities->bodies.items[target].pose.position;
    if (contact->awareness < FULLY_AWARE) {
        double reach = viewpoint->sensing->range * presence_of(context->entities, target)->visibility;
        double share = distance3(viewpoint->body->pose.position, place) / max_of(reach, SOON);
        double needed = viewpoint->sensing->notice_seconds * (share - AT_ONCE) / (1 - AT_ONCE);
        change_awareness(contact, seconds / max_of(needed, SOON) + 1.0 / FULLY_AWARE); // rounded up
    }
    contact->place = whereabouts_of(point3_of(place));
    contact->when = context->tick;
    bool threat = is_threat(context->entities, viewpoint->slot, target);
    bool is_aware = contact->awareness == FULLY_AWARE;
    contact->just_lost = contact->spotted && !threat; // it died in sight, or changed sides
    contact->just_found = is_aware && !contact->spotted && (threat || !contact->noticed);
    if (!is_aware) return;
    contact->known = true;
    contact->spotted = threat;
    contact->noticed = !threat;
}

// Turns views into awareness, and forgets old contacts. After a look, a contact without a view is out of sight; between
// looks it is left alone. A contact whose ray is with the host always waits. Returns whether there are events to post.
static bool apply_views(const SightPass *pass, const Viewpoint *viewpoint, bool after_look) {
    const StepContext *context = pass->step->context;
    Observer *observer = viewpoint->observer;
    double seconds = period_of(pass, viewpoint->body) * context->seconds;
    bool any_events = false;
    observer->awaits_rays = false;
    for (Contact *contact = observer->contacts; contact < observer->contacts + NFK_MAX_CONTACTS; contact++) {
        observer->awaits_rays |= contact->view == VIEW_ASKED;
        if (!contact->who.id || contact->view == VIEW_ASKED || (!after_look && contact->view == VIEW_NONE)) continue;
        if (has_pending_event(contact)) continue; // from the host's answer, earlier in this step
        uint32_t target = slot_of(context->entities, contact->who);
        if (contact->view == VIEW_CLEAR && target != NONE) {
            keep_in_sight(context, viewpoint, contact, target, seconds);
        } else {
            lose_sight(viewpoint, contact, seconds);
        }
        contact->hidden_by_host = contact->view == VIEW_BLOCKED;
        contact->view = VIEW_NONE;
        any_events |= has_pending_event(contact);
        bool faded = age_of(context, contact->when) > viewpoint->sensing->memory_seconds + SOON;
        bool forgotten = target == NONE || (faded && !contact->hidden_by_host);
        if (forgotten && !has_pending_event(contact)) *contact = (Contact){0};
    }
    nf_observer_note_spotted(observer);
    return any_events;
}

// Returns whether there are events to post.
static bool look(const SightPass *pass, const Viewpoint *viewpoint) {
    NF_ASSERT(!viewpoint->body->dead);
    Contact *contacts = viewpoint->observer->contacts;
    for (int i = 0; i < NFK_MAX_CONTACTS && viewpoint->observer->awaits_rays; i++) {
        if (contacts[i].view == VIEW_ASKED) contacts[i].view = VIEW_NONE; // the host never answered
    }
    if (viewpoint->sensing->range > 0) {
        Candidates candidates;
        candidates.count = 0;
        find_candidates(pass, viewpoint, &candidates);
        view_candidates(pass, viewpoint, &candidates);
    }
    return apply_views(pass, viewpoint, true);
}

// In the first step every observer looks, so that none starts blind, unless there are too many for one step.
static uint32_t turns_in_step(const SenseStep *step, uint32_t period) {
    if (step->context->number > 0) return 1;
    const Sharing *sharing = &step->senses->sensings.sharing;
    uint32_t observer_count = 0;
    for (uint32_t i = 0; i < sharing->shares.count; i++) observer_count += sharing->shares.items[i].users;
    return observer_count ? 1 + period * FIRST_LOOKS / observer_count : 1;
}

static bool is_due(const SightPass *pass, const Observer *observer, const Body *body) {
    uint32_t turns = body->turn && pass->step->context->number == 0 ? LOW_DETAIL_LOOKS * pass->turns : pass->turns;
    return had_turn(pass->step->context, observer->phase, period_of(pass, body), turns);
}

// Keeps the slots that have events to post.
static uint32_t look_task(void *data, uint32_t begin, uint32_t end, uint32_t *kept) {
    const SightPass *pass = data;
    const SenseStep *step = pass->step;
    const Entities *entities = step->context->entities;
    const uint32_t *lookers = pass->lookers;
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (i + LOOKERS_AHEAD < end) {
            PREFETCH(&step->senses->observers.items[lookers[i + LOOKERS_AHEAD]]);
            PREFETCH(&entities->bodies.items[lookers[i + LOOKERS_AHEAD]]);
        }
        Viewpoint viewpoint = viewpoint_at(step->senses, entities, lookers[i]);
        bool has_events = viewpoint.observer->awaits_rays && apply_views(pass, &viewpoint, false);
        has_events |= is_due(pass, viewpoint.observer, viewpoint.body) && look(pass, &viewpoint);
        step->listens[step->context->spatial->sorted_indices.items[lookers[i]]] =
            listening_of(step->context, viewpoint.observer);
        if (has_events) kept[count++] = lookers[i];
    }
    return count;
}

// Marks every body, notes who listens, and keeps the lookers.
static uint32_t list_lookers(void *data, uint32_t begin, uint32_t end, uint32_t *lookers) {
    const SightPass *pass = data;
    const SenseStep *step = pass->step;
    const Senses *senses = step->senses;
    const Body *bodies = step->context->entities->bodies.items;
    const uint32_t *sorted_indices = step->context->spatial->sorted_indices.items;
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot++) {
        if (slot + SLOTS_AHEAD < senses->observers.count) prefetch(&senses->observers.items[slot + SLOTS_AHEAD], 1);
        const Body *body = &bodies[slot];
        if (!body->exists) continue;
        const Observer *observer = body->dead ? NULL : observer_at(senses, slot);
        pass->marks[sorted_indices[slot]] = mark_of(body);
        step->listens[sorted_indices[slot]] = observer ? listening_of(step->context, observer) : LISTENS_TO_NONE;
        if (!observer) continue;
        lookers[count] = slot;
        count += observer->awaits_rays | is_due(pass, observer, body);
    }
    return count;
}

// The team that has the most lookers in this step.
static uint32_t find_largest_team(const SightPass *pass) {
    const uint32_t *sorted_indices = pass->step->context->spatial->sorted_indices.items;
    uint32_t counts[MARK_COUNT] = {0};
    for (uint32_t i = 0; i < pass->looker_count; i++) counts[pass->marks[sorted_indices[pass->lookers[i]]]]++;
    uint32_t largest = 0;
    for (uint32_t team = 1; team <= NFK_MAX_TEAM; team++) largest = counts[team] > counts[largest] ? team : largest;
    return largest;
}

// The largest team would mostly scan its own members, so it gets an index without them. Returns false without memory.
static bool select_bodies_of_interest(const SightPass *pass) {
    const SenseStep *step = pass->step;
    bool is_wanted[MARK_COUNT];
    for (int mark = 0; mark < MARK_COUNT; mark++) is_wanted[mark] = is_of_interest(pass->largest_team, (uint8_t)mark);
    return nf_spatial_select(step->context->memory, &step->scratch->of_interest, step->context->spatial, pass->marks,
                             is_wanted);
}

static void raise_alert(const SenseStep *step, const Viewpoint *viewpoint, const Contact *contact) {
    Noise alert = {.position = viewpoint->body->pose.position,
                   .range = viewpoint->sensing->alert_range,
                   .source = handle_of(step->context->entities, viewpoint->slot),
                   .kind = NOISE_ALERT,
                   .about = contact->who,
                   .about_place = point3_at(contact->place)};
    nf_sense_make_noise(step->context, step->senses, alert);
}

static void post_contact_event(const SenseStep *step, const Viewpoint *viewpoint, Contact *contact) {
    NF_ASSERT(contact->who.id && (!contact->just_lost || !contact->spotted));
    StepContext *context = step->context;
    uint32_t type = contact->just_lost ? NFK_EVENT_LOST : contact->spotted ? NFK_EVENT_SPOTTED : NFK_EVENT_NOTICED;
    nf_post_event(context, viewpoint->slot, (Event){.type = type, .other = contact->who});
    if (type == NFK_EVENT_SPOTTED) raise_alert(step, viewpoint, contact);
    // A find disturbs the observer, unless it is an enemy's corpse.
    if (type == NFK_EVENT_NOTICED &&
        !are_rivals(viewpoint->body->team, team_of(context->entities, slot_of(context->entities, contact->who)))) {
        nf_observer_sense(context, viewpoint->observer, STIMULUS_FIND, contact->who, point3_at(contact->place));
    }
    contact->just_found = contact->just_lost = false;
}

uint64_t nf_look_scratch_bytes(uint32_t slot_count) {
    return 2 * arena_bytes(slot_count, sizeof(uint32_t)) + arena_bytes(slot_count, sizeof(uint8_t));
}

void nf_sense_look(const SenseStep *step, bool host_casts_rays) {
    const StepContext *context = step->context;
    NF_ASSERT(context->spatial->count == agent_count(context->entities));
    uint32_t slot_count = context->entities->bodies.count;
    uint32_t *eventful = ARENA_TAKE(context->arena, uint32_t, slot_count);
    SightPass pass = {.step = step, .host_casts_rays = host_casts_rays, .period = look_period(context)};
    pass.turns = turns_in_step(step, pass.period);
    pass.lookers = ARENA_TAKE(context->arena, uint32_t, slot_count);
    pass.marks = ARENA_TAKE(context->arena, uint8_t, slot_count);
    pass.looker_count = nf_parallel_select(context->tasks, slot_count, SLOTS_A_TASK, list_lookers, &pass, pass.lookers);
    pass.largest_team = find_largest_team(&pass);
    if (!select_bodies_of_interest(&pass)) pass.largest_team = NONE;
    uint32_t count = nf_parallel_select(context->tasks, pass.looker_count, LOOKERS_A_TASK, look_task, &pass, eventful);
    for (uint32_t i = 0; i < count; i++) {
        Viewpoint viewpoint = viewpoint_at(step->senses, context->entities, eventful[i]);
        for (int k = 0; k < NFK_MAX_CONTACTS; k++) {
            if (has_pending_event(&viewpoint.observer->contacts[k]))
                post_contact_event(step, &viewpoint, &viewpoint.observer->contacts[k]);
        }
    }
    nf_arena_give_back(context->arena, eventful);
}
