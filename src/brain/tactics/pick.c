#include "brain/tactics/pick.h"

#define SAME_PLACE 0.5 // metres within which a candidate counts as the point that a pick's variable holds

// A pick's measures, the cheapest first.
typedef struct {
    Measure items[NFK_MAX_CHILDREN];
    uint32_t count, cheap_count;
} Measures;

void nf_begin_offers(Pick *pick, double count, double reach) {
    pick->limit = (uint32_t)min_of(pick->first + count, NFK_MAX_CANDIDATES);
    pick->reach = reach;
}

static Candidate *farthest_offered(const Pick *pick) {
    Candidate *farthest = &pick->candidates[pick->first];
    for (Candidate *each = farthest; each < pick->candidates + pick->count; each++) {
        if (each->away > farthest->away) farthest = each;
    }
    return farthest;
}

void nf_offer(Pick *pick, Candidate candidate) {
    if (candidate.away > pick->reach || pick->limit == pick->first) return;
    candidate.source = pick->source;
    *(pick->count < pick->limit ? &pick->candidates[pick->count++] : pick->farthest) = candidate;
    if (pick->count < pick->limit) return;
    pick->farthest = farthest_offered(pick);
    pick->reach = pick->farthest->away - SOON;
}

void nf_measure_room(const AgentContext *agent, Candidate *candidates, uint32_t count) {
    const Brains *brains = agent->step->brains;
    double spread = 0;
    for (uint32_t i = 0; i < count; i++) candidates[i].room = MAX_ROOM;
    if (brains->claims.count == 0 || count == 0) return;
    for (uint32_t i = 1; i < count; i++)
        spread = max_of(spread, distance3(candidates[0].position, candidates[i].position));
    *agent->step->work += brains->claims.count / ITEMS_A_WORK;
    for (const PlaceClaim *claim = brains->claims.items; claim < brains->claims.items + brains->claims.count; claim++) {
        Vec3 at = metres_of3(claim->at);
        if (claim->slot == agent->slot || distance3(at, candidates[0].position) > spread + 2 * MAX_ROOM) continue;
        double radii = agent->body->radius + agent->context->entities->bodies.items[claim->slot].radius;
        *agent->step->work += count / ITEMS_A_WORK;
        for (uint32_t i = 0; i < count; i++)
            candidates[i].room = min_of(candidates[i].room, distance3(at, candidates[i].position) - radii);
    }
}

double nf_room_of(Pick *pick, const Candidate *candidate) {
    if (!pick->knows_room) nf_measure_room(pick->agent, pick->candidates, pick->count);
    pick->knows_room = true;
    return candidate->room;
}

static void read_own_arguments(AgentContext *agent, const Node *node, Measure *measure) {
    for (int i = 0; i < OWN_PARAMETERS; i++) {
        const Parameter *parameter = &node->type->parameters[i];
        if (!parameter->name || !is_given(node, i) || parameter->takes == TAKES_NAME) continue;
        if (parameter->takes != TAKES_PLACE) {
            measure->numbers[i] = parameter->takes == TAKES_FLAG ? nf_flag(agent, node, i) : nf_number(agent, node, i);
            continue;
        }
        measure->is_known &= nf_place(agent, node, i, &measure->places[i]);
        if (i == 0) measure->subject = slot_of(agent->context->entities, nf_agent_at_place(agent, node, 0));
    }
}

static double number_or(const AgentContext *agent, const Node *node, int parameter, double otherwise) {
    return is_given(node, parameter) ? nf_number(agent, node, parameter) : otherwise;
}

// A measure that is told neither to filter nor to score does what suits it: a yes or no must be yes, and a number is
// added to the score. A source's own measure, such as whether cover protects, always filters.
static Measure prepare(AgentContext *agent, const Node *node) {
    Measure measure = {node, true, NONE, .min = 1, .max = 1, .filters = true};
    read_own_arguments(agent, node, &measure);
    if (is_source(node->type)) return measure;
    bool is_yes_or_no = node->type->gives == GIVES_YES_OR_NO || node->type->gives == GIVES_YES_BY_RAYS;
    measure.has_curve = is_given(node, AT_WORST) || is_given(node, AT_BEST);
    bool scores = measure.has_curve || is_given(node, AT_WEIGHT);
    measure.filters = is_given(node, AT_MIN) || is_given(node, AT_MAX);
    if (is_yes_or_no && !scores && !measure.filters) {
        measure.filters = true;
        return measure;
    }
    measure.min = number_or(agent, node, AT_MIN, -MAX_NUMBER);
    measure.max = number_or(agent, node, AT_MAX, MAX_NUMBER);
    measure.weight = number_or(agent, node, AT_WEIGHT, scores || !measure.filters);
    measure.worst = number_or(agent, node, AT_WORST, 0);
    measure.best = number_or(agent, node, AT_BEST, 0);
    return measure;
}

// It never falls as the value rises, or else never rises, so its most over a range is at one end.
static double score_of(const Measure *measure, double value) {
    if (!measure->has_curve) return measure->weight * value;
    double span = measure->best - measure->worst;
    double share = span == 0 ? value >= measure->best : clamp((value - measure->worst) / span, 0, 1);
    switch ((Curve)measure->node->arguments[AT_CURVE].number) {
    case CURVE_SQUARE: return measure->weight * (share * share);
    case CURVE_ROOT: return measure->weight * sqrt(share);
    case CURVE_SMOOTH: return measure->weight * (share * share * (3 - 2 * share));
    default: return measure->weight * share;
    }
}

static bool applies_to(const Measure *measure, const Candidate *candidate) {
    if (is_source(measure->node->type)) return candidate->source == measure->node;
    return measure->is_known || measure->filters;
}

// A measure whose place is not known scores nothing, and lets nothing pass if it filters.
static void apply(Pick *pick, const Measure *measure, Candidate *candidate) {
    if (!applies_to(measure, candidate)) return;
    double value = measure->is_known ? measure->node->type->measure(pick, measure, candidate) : HUGE_VAL;
    if (within(value, measure->min, measure->max)) {
        candidate->score += score_of(measure, value);
    } else {
        candidate->rejected_by = measure->node->type->name;
    }
}

// A condition cannot wait for its turn, so its work is not taken from the budget. If it were, the conditions of the
// first agents could use that up in every step, and no later agent would ever pick.
bool nf_measure_self(AgentContext *agent, const Node *node, double *score) {
    uint64_t work = *agent->step->work;
    Candidate self = {agent->body->pose.position, {.polygon = NONE}, .agent = agent->slot};
    Pick pick = {agent, &self, .count = 1};
    Measure measure = prepare(agent, node);
    apply(&pick, &measure, &self);
    *agent->step->work = work;
    *score += self.score;
    return !self.rejected_by;
}

// The most that a candidate could score once it has had the measures from `first` on. The sum is taken in the same
// order as the score's, so rounding cannot put it below that.
static double bound_of(const Measures *measures, uint32_t first, const Candidate *candidate) {
    double bound = candidate->score;
    for (const Measure *measure = &measures->items[first]; measure < &measures->items[measures->count]; measure++) {
        if (measure->weight == 0 || !measure->is_known) continue;
        MeasureKind gives = measure->node->type->gives;
        double least = gives == GIVES_PATH_LENGTH ? candidate->away : 0;
        double most = gives == GIVES_COUNT_BY_RAYS ? NFK_MAX_CONTACTS : measure->max;
        bound += max_of(score_of(measure, least), score_of(measure, gives == GIVES_YES_BY_RAYS ? 1 : most));
    }
    return bound;
}

static void list_measures(AgentContext *agent, const Node *node, Measures *measures) {
    measures->count = 0;
    for (MeasureKind kind = 0; kind < MEASURE_KINDS; kind++) {
        if (kind == GIVES_YES_BY_RAYS) measures->cheap_count = measures->count;
        FOR_EACH_CHILD(child, agent, node) {
            if (child->type->measure && child->type->gives == kind)
                measures->items[measures->count++] = prepare(agent, child);
        }
    }
}

static void ask_source(Pick *pick, const Node *node) {
    if (!node->type->source) return;
    pick->source = node;
    pick->first = pick->count;
    node->type->source(pick, node);
}

// The bonus of a `pick` for the candidate that it already has. A node that claims has none.
static void give_inertia(Pick *pick, const Node *node) {
    AgentContext *agent = pick->agent;
    double inertia = node->type->uses & USES_CLAIM ? 0 : nf_number(agent, node, 1);
    Vec3 present;
    if (inertia == 0 || !nf_place(agent, node, 0, &present)) return;
    uint32_t slot = slot_of(agent->context->entities, nf_agent_at_place(agent, node, 0));
    for (Candidate *each = pick->candidates; each < pick->candidates + pick->count; each++) {
        if (slot != NONE ? each->agent == slot : distance3(each->position, present) <= SAME_PLACE)
            each->score = inertia;
    }
}

// Gathers the candidates, and gives them the cheap measures. Spots may stand closer together than their users' bodies.
static void begin_pick(Pick *pick, const Node *node, Measures *measures) {
    AgentContext *agent = pick->agent;
    ask_source(pick, node);
    FOR_EACH_CHILD(child, agent, node) {
        if (is_source(child->type)) ask_source(pick, child);
    }
    list_measures(agent, node, measures);
    give_inertia(pick, node);
    *agent->step->work += pick->count + 1;
    for (Candidate *each = pick->candidates; each < pick->candidates + pick->count; each++) {
        each->away = distance3(agent->body->pose.position, each->position);
        if (node->type->uses & USES_CLAIM && !each->spot.id && nf_room_of(pick, each) < 0)
            each->rejected_by = "claimed";
        for (uint32_t i = 0; i < measures->cheap_count && !each->rejected_by; i++)
            apply(pick, &measures->items[i], each);
        each->bound = each->rejected_by ? -HUGE_VAL : bound_of(measures, measures->cheap_count, each);
    }
}

// Of two that score the same, the nearer wins, and then the one that was offered first.
static bool beats(double score, const Candidate *candidate, double other_score, const Candidate *other) {
    if (score != other_score) return score > other_score;
    return candidate->away != other->away ? candidate->away < other->away : candidate < other;
}

// Gives a candidate the dear measures, and returns whether it passes. It stops as soon as the candidate cannot beat
// `best`, which may be null.
static bool finish(Pick *pick, const Measures *measures, Candidate *candidate, const Candidate *best) {
    candidate->bound = -HUGE_VAL;
    if (candidate->agent == NONE && !nf_can_reach(pick->agent, candidate->location))
        candidate->rejected_by = "unreachable";
    for (uint32_t i = measures->cheap_count; i < measures->count && !candidate->rejected_by; i++) {
        apply(pick, &measures->items[i], candidate);
        if (best && !beats(bound_of(measures, i + 1, candidate), candidate, best->score, best)) return false;
    }
    return !candidate->rejected_by;
}

// Null once all are finished or rejected.
static Candidate *most_promising(const Pick *pick) {
    Candidate *most = NULL;
    for (Candidate *each = pick->candidates; each < pick->candidates + pick->count; each++) {
        if (each->bound > -HUGE_VAL && (!most || beats(each->bound, each, most->bound, most))) most = each;
    }
    return most;
}

bool nf_pick_best(AgentContext *agent, const Node *node, Candidate *best) {
    Candidate candidates[NFK_MAX_CANDIDATES];
    Measures measures;
    Pick pick = {.agent = agent, .candidates = candidates};
    begin_pick(&pick, node, &measures);
    const Candidate *leader = NULL;
    for (Candidate *next = most_promising(&pick); next; next = most_promising(&pick)) {
        if (leader && !beats(next->bound, next, leader->score, leader)) break;
        if (finish(&pick, &measures, next, leader)) leader = next;
    }
    if (leader) *best = *leader;
    return leader != NULL;
}

static bool is_listed_before(const Candidate *candidate, const Candidate *other) {
    if (candidate->rejected_by || other->rejected_by) return !candidate->rejected_by;
    return candidate->score != other->score ? candidate->score > other->score : candidate->away < other->away;
}

uint32_t nf_pick_all(AgentContext *agent, const Node *node, Candidate candidates[NFK_MAX_CANDIDATES]) {
    Measures measures;
    Pick pick = {.agent = agent, .candidates = candidates};
    begin_pick(&pick, node, &measures);
    for (uint32_t i = 0; i < pick.count; i++) {
        if (!candidates[i].rejected_by) finish(&pick, &measures, &candidates[i], NULL);
    }
    for (uint32_t i = 1; i < pick.count; i++) {
        Candidate candidate = candidates[i];
        uint32_t at = i;
        for (; at > 0 && is_listed_before(&candidate, &candidates[at - 1]); at--) candidates[at] = candidates[at - 1];
        candidates[at] = candidate;
    }
    return pick.count;
}
