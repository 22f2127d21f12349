// The planning phase: decides whose path is searched for in this step, and shares out the budget.
//
// Needs come first, since an agent with one stands, or walks the wrong way. What they leave goes to doubts: routes that
// will do, but may be bettered. Either kind goes to the planners (planner.h), which run on the host's threads, and only
// what is too hard for them goes to the long search (plan.c). The queue is derived from the walkers in every step, so
// it has no state but where its round goes on.
#include "base/error.h"
#include "base/prefetch.h"
#include "base/random.h"
#include "crowd/plan/footing.h"
#include "crowd/plan/plan.h"
#include "crowd/plan/request.h"
#include "crowd/sleep.h"

#define RANKS 4
#define FAIR_PERIOD 4    // in one of this many steps ranks are ignored, so that every request is served in the end
#define DOUBTS_SHARE 3   // doubts get this part of the budget at most, since nobody is waiting for them
#define PLACES_A_BATCH 8 // at least, since a party is never split
#define SLOTS_A_TASK 1024
#define SLOTS_AHEAD 16 // to prefetch

typedef enum { FOR_NEEDS, FOR_DOUBTS } Purpose;

// The walkers that ask for something, by slot, and what is left of the budget for them.
typedef struct {
    CrowdStep *step;
    Purpose purpose;
    const uint32_t *slots;
    uint32_t count;
    uint64_t allowance;
} Round;

// An agent in a queue for a link keeps its place and its rough route. A search for a need is left to finish, so that a
// game may give an order in every frame.
static bool asks(const Round *round, uint32_t slot) {
    const Crowd *crowd = round->step->crowd;
    const Walker *walker = &crowd->walkers.items[slot];
    if (round->purpose == FOR_NEEDS)
        return walker->planning.need != NEED_NOTHING &&
               !(is_searched_for(crowd, slot) && crowd->request.doubt == DOUBT_NONE);
    bool stays = walker->planning.doubt == DOUBT_ROUGH && walker->link_state != LINK_STATE_NONE;
    return walker->planning.doubt != DOUBT_NONE && walker->planning.need == NEED_NOTHING && !stays &&
           !is_searched_for(crowd, slot);
}

// A search round blockers changes what the crowd knows of them, and finding ground for a stranded agent moves it.
// So neither can run beside others.
static bool is_for_long_search(const Round *round, const Walker *walker) {
    bool is_barred = walker->planning.need == NEED_BYPASS ||
                     (walker->planning.avoids_blockers && walker->planning.need != NEED_DETOUR);
    return is_barred || is_stranded(walker) ||
           (round->purpose == FOR_NEEDS ? walker->planning.need_is_hard : walker->planning.doubt_is_hard);
}

// The index of the first walker in the round whose slot is not below this one, or 0 if there is none.
static uint32_t first_from(const Round *round, uint32_t slot) {
    uint32_t index = 0;
    while (index < round->count && round->slots[index] < slot) index++;
    return index < round->count ? index : 0;
}

// A stranded agent asks for a path when it has been given an order, or has been moved.
static nfk_status serve_stranded(CrowdStep *step, uint32_t slot, uint64_t *work) {
    if (!ARRAY_MAKE_ROOM(step->context.memory, step->context.events, MAX_FOOTING_EVENTS)) return NFK_NO_MEMORY;
    *work += REQUEST_WORK;
    step->crowd->walkers.items[slot].planning.need = NEED_NOTHING;
    nf_regain_footing(step, slot, false);
    return NFK_OK;
}

// A search for a need takes the place of one for a doubt.
static nfk_status run_long_searches(Round *round, uint64_t most) {
    const PathRequest *request = &round->step->crowd->request;
    uint32_t next = first_from(round, request->slot + 1);
    uint64_t work = 0;
    nfk_status status = NFK_OK;
    for (uint32_t unseen = round->count; work < most && status == NFK_OK;) {
        if (request->active && (request->doubt == DOUBT_NONE || round->purpose == FOR_DOUBTS)) {
            status = nf_crowd_advance_search(round->step, most - work, &work);
            if (request->active) break;
            continue;
        }
        if (unseen-- == 0) break;
        uint32_t slot = round->slots[next];
        next = next + 1 < round->count ? next + 1 : 0;
        const Walker *walker = &round->step->crowd->walkers.items[slot];
        if (!asks(round, slot) || !is_for_long_search(round, walker)) continue;
        status = is_stranded(walker) ? serve_stranded(round->step, slot, &work)
                                     : nf_crowd_open_search(round->step, slot, &work);
    }
    *round->step->work += work;
    round->allowance -= work < round->allowance ? work : round->allowance;
    return status;
}

// Lower goes first: agents without a route that will do for now, and among equals those of raised priority.
static uint32_t rank_of(const Walker *walker) {
    bool can_wait = walker->planning.need == NEED_REPAIR ||
                    (walker->planning.need == NEED_NOTHING && walker->planning.doubt != DOUBT_OUTDATED);
    return 2U * can_wait + (walker->priority <= 0);
}

static bool is_in_party(const Walker *walker) {
    return needs_path(walker) && !is_returning(walker);
}

static bool share_goal(const Walker *a, const Walker *b) {
    return same_point3(a->order.goal, b->order.goal) && a->mesh == b->mesh && a->access.team == b->access.team &&
           a->access.profile == b->access.profile;
}

// Followers note where their leader is at different times. They can share a search only if they agree.
static void look_for_leader(const CrowdStep *step, Walker *walker) {
    uint32_t leader = walker->order.leader.id ? slot_of(step->context.entities, walker->order.leader) : NONE;
    if (leader != NONE) walker->order.goal = point3_of(place_to_follow(step, leader));
}

// Copies a queue, so that each party stands together where its first member stood.
static void gather_parties(const CrowdStep *step, const uint32_t *slots, uint32_t count, QueuePlace *places) {
    Walker *walkers = step->crowd->walkers.items;
    uint32_t size = 2 * count;
    uint32_t *lasts = ARENA_TAKE(step->context.arena, uint32_t, size); // a hash table of each party's last member
    uint32_t *next = ARENA_TAKE(step->context.arena, uint32_t, count);
    bool *follows = ARENA_TAKE(step->context.arena, bool, count);
    for (uint32_t i = 0; i < size; i++) lasts[i] = NONE;
    for (uint32_t i = 0; i < count; i++) {
        Walker *walker = &walkers[slots[i]];
        next[i] = NONE;
        follows[i] = false;
        if (!is_in_party(walker)) continue;
        look_for_leader(step, walker);
        uint64_t hash = scramble((uint64_t)(uint32_t)walker->order.goal.at.x << 32 | (uint32_t)walker->order.goal.at.z);
        uint32_t at = (uint32_t)((hash >> 32) * size >> 32);
        while (lasts[at] != NONE && !share_goal(walker, &walkers[slots[lasts[at]]])) at = at + 1 < size ? at + 1 : 0;
        follows[i] = lasts[at] != NONE;
        if (follows[i]) next[lasts[at]] = i;
        lasts[at] = i;
    }
    for (uint32_t first = 0; first < count; first++) {
        for (uint32_t i = first; i != NONE && !follows[first]; i = next[i])
            *places++ = (QueuePlace){slots[i], i == first};
    }
    nf_arena_give_back(step->context.arena, lasts);
}

static bool is_fair_step(const CrowdStep *step) {
    return step->context.number % FAIR_PERIOD == FAIR_PERIOD - 1;
}

// Fills the planners' queue, which must have room for the whole round. Returns its length.
static uint32_t line_up(const Round *round, QueuePlace *places) {
    const CrowdStep *step = round->step;
    uint32_t *slots = ARENA_TAKE(step->context.arena, uint32_t, round->count);
    uint8_t *ranks = ARENA_TAKE(step->context.arena, uint8_t, round->count);
    for (uint32_t i = 0; i < round->count; i++) {
        const Walker *walker = &step->crowd->walkers.items[round->slots[i]];
        bool joins = asks(round, round->slots[i]) && !is_for_long_search(round, walker);
        ranks[i] = (uint8_t)(joins ? rank_of(walker) * !is_fair_step(step) : RANKS);
    }
    uint32_t first = first_from(round, step->crowd->next_in_round[round->purpose]);
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        for (uint32_t i = first, unseen = round->count; unseen > 0; unseen--, i = i + 1 < round->count ? i + 1 : 0) {
            if (ranks[i] == rank) slots[count++] = round->slots[i];
        }
    }
    gather_parties(step, slots, count, places);
    nf_arena_give_back(step->context.arena, slots);
    return count;
}

// A stretch of the queue that one planner answers.
typedef struct {
    const QueuePlace *places;
    uint32_t count;
    Planner *planner; // that has tried, or null
    bool is_answered;
    Range answers; // of that planner's
} Batch;

typedef struct {
    const Round *round;
    Batch *batches;
} Deal;

static uint32_t cut_into_batches(const QueuePlace *places, const QueuePlace *end, Batch *batches) {
    uint32_t count = 0;
    while (places < end) {
        Batch *batch = &batches[count++];
        *batch = (Batch){.places = places};
        for (; places < end && (batch->count < PLACES_A_BATCH || !places->leads_party); places++) batch->count++;
    }
    return count;
}

static uint64_t answer_batch(const Round *round, Batch *batch, Planner *planner) {
    uint32_t first = planner->answers.count;
    uint64_t work = nf_planner_run(planner, round->step, batch->places, batch->count, round->allowance);
    batch->planner = planner;
    batch->is_answered = !planner->out_of_memory;
    batch->answers = (Range){first, planner->answers.count - first};
    return work;
}

static uint64_t answer_in_task(void *data, uint32_t worker, uint32_t begin, uint32_t end) {
    const Deal *deal = data;
    (void)end;
    return answer_batch(deal->round, &deal->batches[begin], &deal->round->step->scratch->planners[worker]);
}

// Delivering waits mostly for the walker, and then for the old route that it frees.
static void prefetch_places(const Crowd *crowd, const Batch *batch, const Batch *end) {
    for (uint32_t i = 0; batch + 2 < end && i < PLACES_A_BATCH && i < batch[2].count; i++)
        PREFETCH(&crowd->walkers.items[batch[2].places[i].slot]);
    for (uint32_t i = 0; batch + 1 < end && i < PLACES_A_BATCH && i < batch[1].count; i++) {
        uint32_t owned = crowd->walkers.items[batch[1].places[i].slot].route.owned;
        if (owned != NONE) PREFETCH(&crowd->routes.points.items[owned]);
    }
}

// Acts on a batch's answers in order, for as long as their work fits. One that does not fit waits for the next step,
// unless it had all of `whole` to itself.
static nfk_status deliver_answers(Round *round, const Batch *batch, uint64_t whole) {
    const CrowdStep *step = round->step;
    const Planner *planner = batch->planner;
    for (uint32_t i = 0; i < batch->answers.count && round->allowance > 0; i++) {
        const Answer *answer = &planner->answers.items[batch->answers.first + i];
        uint32_t slot = answer->draft.request.slot;
        Walker *walker = &step->crowd->walkers.items[slot];
        bool fits = answer->work < round->allowance;
        bool waits = !fits && round->allowance < whole;
        if (fits && answer->kind != ANSWER_TOO_HARD) {
            if (!nf_planner_deliver(planner, step, answer)) return NFK_NO_MEMORY;
        } else if (!waits) {
            *(round->purpose == FOR_NEEDS ? &walker->planning.need_is_hard : &walker->planning.doubt_is_hard) = true;
        }
        if (is_fair_step(step) && batch->places[i].leads_party)
            step->crowd->next_in_round[round->purpose] = waits ? slot : slot + 1;
        uint64_t work = fits ? answer->work : round->allowance;
        *step->work += work;
        round->allowance -= work;
    }
    return NFK_OK;
}

// Threads answer as many batches beforehand as the allowance is likely to cover. Any other is answered in its turn, as
// is one whose planner needed more memory.
static nfk_status work_through(Round *round, Batch *batches, uint32_t count) {
    CrowdScratch *scratch = round->step->scratch;
    const nfk_tasks *tasks = round->step->context.tasks;
    uint64_t whole = round->allowance;
    bool answers_ahead = tasks->run && count > 1;
    if (answers_ahead) {
        for (int i = 0; i < MAX_WORKERS; i++) nf_planner_clear(&scratch->planners[i]);
        scratch->planners_memory.is_locked = true;
        nf_parallel_work(tasks, count, 1, whole, answer_in_task, &(Deal){round, batches});
        scratch->planners_memory.is_locked = false;
    }
    for (Batch *batch = batches; batch < batches + count && round->allowance > 0; batch++) {
        prefetch_places(round->step->crowd, batch, batches + count);
        if (!answers_ahead) nf_planner_clear(scratch->planners);
        if (!batch->is_answered) answer_batch(round, batch, batch->planner ? batch->planner : scratch->planners);
        TRY(batch->is_answered ? deliver_answers(round, batch, whole) : NFK_NO_MEMORY);
    }
    return NFK_OK;
}

static uint32_t most_batches(uint32_t place_count) {
    return place_count / PLACES_A_BATCH + 1;
}

// The long search has up to half of the allowance first, so that neither it nor the planners can starve the other.
static nfk_status serve(Round *round) {
    Arena *arena = round->step->context.arena;
    bool planners_lead = round->allowance == 1 && round->step->context.number % 2;
    TRY(run_long_searches(round, planners_lead ? 0 : (round->allowance + 1) / 2));
    if (round->count > 0 && round->allowance > 0) {
        QueuePlace *places = ARENA_TAKE(arena, QueuePlace, round->count);
        uint32_t count = line_up(round, places);
        Batch *batches = ARENA_TAKE(arena, Batch, most_batches(count));
        nfk_status status = work_through(round, batches, cut_into_batches(places, places + count, batches));
        nf_arena_give_back(arena, places);
        TRY(status);
    }
    return run_long_searches(round, round->allowance);
}

uint64_t nf_crowd_plan_scratch_bytes(uint32_t slot_count) {
    return 5 * arena_bytes(slot_count, sizeof(uint32_t)) + arena_bytes(slot_count, sizeof(QueuePlace)) +
           2 * arena_bytes(slot_count, 1) + arena_bytes(most_batches(slot_count), sizeof(Batch));
}

static uint32_t list_askers(void *data, uint32_t begin, uint32_t end, uint32_t *slots) {
    Crowd *crowd = data;
    uint32_t count = 0;
    for (uint32_t slot = next_with(crowd, begin, end, AWAKE); slot < end;
         slot = next_with(crowd, slot + 1, end, AWAKE)) {
        Walker *walker = &crowd->walkers.items[slot];
        if (slot + SLOTS_AHEAD < end) PREFETCH(&walker[SLOTS_AHEAD].planning.need);
        if (walker->planning.need == NEED_NOTHING && walker->planning.doubt == DOUBT_NONE) continue;
        if (walker->planning.doubt == DOUBT_FRESH) walker->planning.doubt = DOUBT_ROUGH;
        slots[count++] = slot;
    }
    return count;
}

void nf_crowd_plan(CrowdStep *step, uint64_t budget) {
    Crowd *crowd = step->crowd;
    uint32_t *slots = ARENA_TAKE(step->context.arena, uint32_t, crowd->walkers.count);
    uint32_t count =
        nf_parallel_select(step->context.tasks, crowd->walkers.count, SLOTS_A_TASK, list_askers, crowd, slots);
    Round round = {step, FOR_NEEDS, slots, count, budget};
    nfk_status status = serve(&round);
    uint64_t most = (budget + DOUBTS_SHARE - 1) / DOUBTS_SHARE;
    round.purpose = FOR_DOUBTS;
    round.allowance = round.allowance < most ? round.allowance : most;
    if (status == NFK_OK && round.allowance > 0) status = serve(&round);
    step->context.out_of_memory |= status != NFK_OK;
    nf_arena_give_back(step->context.arena, slots);
}
