// Looking. Observers take turns, and each looks only at the bodies in a box round it that are marked as of interest.
#include "base/prefetch.h"
#include "base/tasks.h"
#include "sense/sense.h"

#define MOST_CANDIDATES 24 // the nearest in view; those behind them go unseen
#define SLOTS_AHEAD 16
#define SLACK 1e-3       // metres by which the lattice may misplace a body
#define AT_ONCE 0.25     // the share of its range within which it needs no time to notice
#define ANYONE UINT8_MAX // the mark of a corpse or a prop; a living body's mark is its team

typedef struct {
    uint32_t slots[MOST_CANDIDATES];
    double order[MOST_CANDIDATES];
    uint32_t count;
} Candidates;

static uint8_t mark_of(const Bodies *bodies, uint32_t slot) {
    const Presence *presence = &bodies->lives.items[slot].presence;
    return bodies->slots.items[slot].dead || presence->conspicuous ? ANYONE : (uint8_t)presence->team;
}

static bool is_of_interest(uint32_t team, uint8_t mark) {
    return mark == ANYONE || are_rivals(team, mark);
}

double nf_gaze_cosine(const Observer *observer, const Body *body, const Body *target) {
    if (!observer->has_eye_pose) {
        Vec2 way = sub(ground_of(target->pose.position), ground_of(body->pose.position));
        return dot(body->pose.facing, unit_or(way, body->pose.facing));
    }
    Vec3 way = sub3(head_of(target), eyes_of(observer, body));
    return dot3(observer->eye_direction, way) / greater(length3(way), 1e-9);
}

uint32_t nf_view_reason(const Observer *observer, const Bodies *bodies, uint32_t slot, uint32_t target) {
    const Body *body = &bodies->slots.items[slot];
    const Body *other = &bodies->slots.items[target];
    if (!observer || observer->sensing.range == 0 || body->dead) return NFK_SIGHT_BLIND;
    if (slot == target || !is_of_interest(team_of(bodies, slot), mark_of(bodies, target))) return NFK_SIGHT_NO_INTEREST;
    double away = distance3(body->pose.position, other->pose.position);
    if (away > observer->sensing.range) return NFK_SIGHT_TOO_FAR;
    if (away >= observer->sensing.range * bodies->lives.items[target].presence.visibility + SOON)
        return NFK_SIGHT_TOO_DIM;
    return nf_gaze_cosine(observer, body, other) < observer->cos_half_fov ? NFK_SIGHT_OUT_OF_VIEW : NFK_SIGHT_CLEAR;
}

static void add_candidate(Candidates *candidates, uint32_t slot, double order) {
    if (candidates->count == MOST_CANDIDATES && order >= candidates->order[--candidates->count]) {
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

// How far, as a share of its range, a view reaches along an axis that makes this cosine with its gaze.
static double extent_of_view(double cosine, double cos_half_fov) {
    if (cosine >= cos_half_fov) return 1;
    double sines = sqrt(greater((1 - cosine * cosine) * (1 - cos_half_fov * cos_half_fov), 0));
    return greater(cosine * cos_half_fov + sines, 0) + 1e-3;
}

static Box box_in_view(const Observer *observer, const Body *body) {
    Vec2 here = ground_of(body->pose.position);
    Vec2 gaze = body->pose.facing;
    double edge = observer->has_eye_pose ? -2 : observer->cos_half_fov;
    Vec2 low = {extent_of_view(-gaze.x, edge), extent_of_view(-gaze.z, edge)};
    Vec2 high = {extent_of_view(gaze.x, edge), extent_of_view(gaze.z, edge)};
    double range = observer->sensing.range;
    return (Box){point_of(sub(here, scale(low, range))), point_of(add(here, scale(high, range)))};
}

// Living enemies first, and the nearest first.
static void find_candidates(const SenseStep *step, uint32_t slot, const Observer *observer, Candidates *candidates) {
    const Bodies *bodies = step->moment->bodies;
    const Nearby *nearby = step->moment->nearby;
    Vec3 here = bodies->slots.items[slot].pose.position;
    uint32_t team = team_of(bodies, slot);
    double range = observer->sensing.range;
    candidates->count = 0;
    NearbyScan scan = scan_nearby(nearby, box_in_view(observer, &bodies->slots.items[slot]));
    for (uint32_t rank = next_rank(&scan); rank != NONE; rank = next_rank(&scan)) {
        if (!is_of_interest(team, step->scratch->marks.items[rank])) continue;
        Vec2 way = sub(metres_of(point_at_rank(nearby, rank)), ground_of(here));
        if (dot(way, way) > (range + SLACK) * (range + SLACK)) continue; // known without reading its body
        uint32_t other = nearby->slots.items[rank];
        if (nf_view_reason(observer, bodies, slot, other) != NFK_SIGHT_CLEAR) continue;
        double away = distance3(here, bodies->slots.items[other].pose.position);
        add_candidate(candidates, other, is_threat(bodies, slot, other) ? away : away + range);
    }
}

static bool has_free_contact(const Observer *observer) {
    bool has_one = false;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) has_one |= !observer->contacts[i].who.id;
    return has_one;
}

// A corpse or a prop displaces nobody, or a row of them would be noticed over and over.
// A newcomer that finds no free contact still counts, so the farthest is lost and makes room for the next look.
static void view_candidates(const SenseStep *step, uint32_t slot, Observer *observer, const Candidates *candidates) {
    const Bodies *bodies = step->moment->bodies;
    Vec3 eyes = eyes_of(observer, &bodies->slots.items[slot]);
    for (uint32_t i = 0, seen = 0; i < candidates->count && seen < NFK_MAX_CONTACTS; i++) {
        Vec3 head = head_of(&bodies->slots.items[candidates->slots[i]]);
        if (!step->host_rays && nf_cast_ray(obstructions_of(step), RAY_SIGHT, eyes, head).share < 1) continue;
        nfk_agent who = handle_of(bodies, candidates->slots[i]);
        Contact *contact = nf_contact_with(observer, who);
        bool may_enter = is_threat(bodies, slot, candidates->slots[i]) || has_free_contact(observer);
        if (!contact && may_enter) contact = nf_new_contact(observer, who);
        if (contact) contact->view = step->host_rays ? VIEW_ASKED : VIEW_CLEAR;
        seen++;
    }
}

static void lose_sight(const Observer *observer, Contact *contact, double seconds) {
    if (contact->spotted) contact->news = NFK_EVENT_LOST;
    contact->spotted = false;
    contact->awareness =
        (float)greater(contact->awareness - seconds / greater(observer->sensing.fade_seconds, SOON), 0);
}

static void keep_in_sight(const SenseStep *step, uint32_t slot, const Observer *observer, Contact *contact,
                          uint32_t target) {
    const Bodies *bodies = step->moment->bodies;
    Vec3 place = bodies->slots.items[target].pose.position;
    double reach = observer->sensing.range * bodies->lives.items[target].presence.visibility;
    double share = distance3(bodies->slots.items[slot].pose.position, place) / greater(reach, SOON);
    double needed = observer->sensing.notice_seconds * (share - AT_ONCE) / (1 - AT_ONCE);
    double gain = look_period(step->moment) * step->moment->seconds / greater(needed, SOON);
    contact->awareness = (float)lesser(contact->awareness + gain + SOON, 1);
    contact->place = point3_of(place);
    contact->when = step->moment->now;
    bool threat = is_threat(bodies, slot, target);
    if (contact->spotted && !threat) { // it died in plain sight
        contact->news = NFK_EVENT_LOST;
    } else if (contact->awareness == 1 && (threat ? !contact->spotted : !contact->dismissed)) {
        contact->news = threat ? NFK_EVENT_SPOTTED : NFK_EVENT_NOTICED;
    }
    if (contact->awareness < 1) return;
    contact->spotted = threat;
    contact->dismissed = !threat;
}

// Takes in what is no longer open. After a look, that is every contact but those that the host was asked about.
static void take_in_views(const SenseStep *step, uint32_t slot, Observer *observer, bool after_look) {
    const Moment *moment = step->moment;
    observer->awaits_rays = false;
    for (Contact *contact = observer->contacts; contact < observer->contacts + NFK_MAX_CONTACTS; contact++) {
        observer->awaits_rays |= contact->view == VIEW_ASKED;
        if (!contact->who.id || contact->view == VIEW_ASKED || (!after_look && contact->view == VIEW_NONE)) continue;
        uint32_t target = slot_of(moment->bodies, contact->who);
        if (contact->view == VIEW_CLEAR && target != NONE) {
            keep_in_sight(step, slot, observer, contact, target);
        } else {
            lose_sight(observer, contact, look_period(moment) * moment->seconds);
        }
        contact->hidden_by_host = contact->view == VIEW_BLOCKED;
        contact->view = VIEW_NONE;
        step->scratch->has_news.items[slot] |= contact->news != 0;
        bool faded = contact->when == NEVER || moment->now - contact->when > observer->sensing.memory_seconds;
        bool forgotten = target == NONE || (faded && !contact->hidden_by_host);
        if (forgotten && !contact->news) *contact = (Contact){0};
    }
    observer->sees_enemy = false;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) observer->sees_enemy |= observer->contacts[i].spotted;
}

static void look(const SenseStep *step, uint32_t slot, Observer *observer) {
    Candidates candidates;
    PREFETCH(observer);
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) {
        if (observer->contacts[i].view == VIEW_ASKED) observer->contacts[i].view = VIEW_NONE; // never answered
    }
    find_candidates(step, slot, observer, &candidates);
    view_candidates(step, slot, observer, &candidates);
    take_in_views(step, slot, observer, true);
}

static void look_slots(void *data, uint32_t begin, uint32_t end) {
    const SenseStep *step = data;
    uint32_t period = look_period(step->moment);
    for (uint32_t slot = begin; slot < end; slot++) {
        if (slot + SLOTS_AHEAD < end) prefetch(&step->senses->observers.items[slot + SLOTS_AHEAD], 1);
        Observer *observer = observer_at(step->senses, slot);
        step->scratch->has_news.items[slot] = false;
        if (!observer || step->moment->bodies->slots.items[slot].dead) continue;
        if (observer->awaits_rays) take_in_views(step, slot, observer, false);
        if (has_turn(step->moment, observer->phase, period) || step->moment->number == 0) look(step, slot, observer);
    }
}

static void mark_bodies(void *data, uint32_t begin, uint32_t end) {
    const SenseStep *step = data;
    const Bodies *bodies = step->moment->bodies;
    for (uint32_t slot = begin; slot < end; slot++) {
        if (!bodies->slots.items[slot].exists) continue;
        step->scratch->marks.items[step->moment->nearby->ranks.items[slot]] = mark_of(bodies, slot);
    }
}

static void post_contact_news(const SenseStep *step, uint32_t slot, Observer *observer, Contact *contact) {
    Moment *moment = step->moment;
    uint32_t other = slot_of(moment->bodies, contact->who);
    nf_post_news(moment, slot, (News){.type = contact->news, .other = contact->who});
    if (contact->news == NFK_EVENT_SPOTTED) {
        Noise alert = {.position = moment->bodies->slots.items[slot].pose.position,
                       .range = observer->sensing.alert_range,
                       .source = handle_of(moment->bodies, slot),
                       .kind = NOISE_ALERT,
                       .about = contact->who,
                       .about_place = contact->place};
        nf_sense_make_noise(moment, step->senses, alert);
    }
    // A dead enemy is no cause for alarm.
    if (contact->news == NFK_EVENT_NOTICED &&
        !are_rivals(team_of(moment->bodies, slot), team_of(moment->bodies, other))) {
        nf_observer_sense(observer, STIMULUS_FIND, contact->who, contact->place, moment->now);
    }
    contact->news = 0;
}

void nf_sense_look(SenseStep *step) {
    uint32_t count = step->senses->observers.count;
    if (count == 0) return;
    nf_parallel_for(step->moment->tasks, step->moment->bodies->slots.count, 16 * AGENTS_A_TASK, mark_bodies, step);
    nf_parallel_for(step->moment->tasks, count, AGENTS_A_TASK, look_slots, step);
    for (uint32_t slot = 0; slot < count; slot++) {
        Observer *observer = &step->senses->observers.items[slot];
        for (int i = 0; step->scratch->has_news.items[slot] && i < NFK_MAX_CONTACTS; i++) {
            if (observer->contacts[i].news) post_contact_news(step, slot, observer, &observer->contacts[i]);
        }
    }
}
