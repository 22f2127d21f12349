#include "brain/tactics/squads.h"

#include <string.h>

#include "brain/instances.h"
#include "entity/api.h"

#define REPORT_SECONDS 1.0 // a member's brain hears a squadmate's reports as a noise at most this often

static uint32_t members_before(const Brains *brains, SquadMember member) {
    uint32_t low = 0;
    for (uint32_t high = brains->members.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_members(&brains->members.items[middle], &member) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Squad nf_squad_named(const Brains *brains, nfk_symbol name) {
    if (!name || brains->members.count == 0) return (Squad){0};
    const SquadMember *members = brains->members.items;
    return (Squad){&members[members_before(brains, (SquadMember){name, 0})],
                   &members[members_before(brains, (SquadMember){name, NONE})]};
}

static Squad squad_of(const Brains *brains, uint32_t slot) {
    return nf_squad_named(brains, brains->instances.items[slot].squad);
}

void nf_squad_leave(Brains *brains, uint32_t slot) {
    BrainInstance *instance = &brains->instances.items[slot];
    if (!instance->squad) return;
    uint32_t at = members_before(brains, (SquadMember){instance->squad, slot});
    SquadMember *member = &brains->members.items[at];
    NF_ASSERT(member->slot == slot);
    memmove(member, member + 1, (--brains->members.count - at) * sizeof *member);
    instance->squad = 0;
}

static void join(Brains *brains, uint32_t slot, nfk_symbol squad) {
    NF_ASSERT(brains->members.count < brains->members.capacity);
    uint32_t at = members_before(brains, (SquadMember){squad, slot});
    SquadMember *member = &brains->members.items[at];
    memmove(member + 1, member, (brains->members.count++ - at) * sizeof *member);
    *member = (SquadMember){squad, slot};
    brains->instances.items[slot].squad = squad;
    nf_squad_take_variables(brains, slot);
}

bool nf_squads_list_members(const Memory *memory, Brains *brains) {
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) {
        nfk_symbol squad = brains->instances.items[slot].squad;
        if (squad && !ARRAY_PUSH(memory, &brains->members, (SquadMember){squad, slot})) return false;
    }
    ARRAY_SORT(&brains->members, compare_members);
    return true;
}

// Copies a shared variable from one agent to another. Returns false unless both have it.
static bool copy_shared(const Brains *brains, const Variable *like, uint32_t from, uint32_t to) {
    const BrainInstance *ends[] = {&brains->instances.items[from], &brains->instances.items[to]};
    const Variable *variables[2];
    for (int i = 0; i < 2; i++) {
        uint32_t index = nf_find_variable(&brains->library, brain_of(brains, ends[i]), like->name);
        if (index == NONE) return false;
        variables[i] = &brains->library.variables.items[index];
        if (!variables[i]->is_shared || variables[i]->type != like->type) return false;
    }
    nfk_value value = nf_read_variable(cells_of(brains, ends[0]), variables[0]);
    nf_write_variable(cells_of(brains, ends[1]), variables[1], &value);
    return true;
}

// Members with another brain come first. When a brain is replaced, only they still have the squad's values.
void nf_squad_take_variables(const Brains *brains, uint32_t slot) {
    Squad squad = squad_of(brains, slot);
    const BrainInstance *instances = brains->instances.items;
    const Brain *brain = brain_of(brains, &instances[slot]);
    for (uint32_t i = 0; squad.begin != squad.end && i < brain->variable_count; i++) {
        const Variable *variable = &brains->library.variables.items[brain->first_variable + i];
        bool is_settled = !variable->is_shared;
        for (int alike = 0; alike < 2; alike++) {
            for (const SquadMember *mate = squad.begin; mate != squad.end && !is_settled; mate++) {
                if (mate->slot != slot && (instances[mate->slot].brain == instances[slot].brain) == alike)
                    is_settled = copy_shared(brains, variable, mate->slot, slot);
            }
        }
    }
}

void nf_squad_share_variable(const Brains *brains, uint32_t slot, const Variable *variable) {
    Squad squad = squad_of(brains, slot);
    for (const SquadMember *mate = squad.begin; mate != squad.end; mate++) {
        if (mate->slot != slot) copy_shared(brains, variable, slot, mate->slot);
    }
}

// A report is also a noise to a member that has no enemy in sight, so that a brain which knows nothing of squads goes
// to look.
static void report(const BrainStep *step, const Contact *contact, uint32_t slot) {
    const StepContext *context = step->context;
    Observer *observer = &step->senses->observers.items[slot];
    uint32_t enemy = slot_of(context->entities, contact->who);
    if (context->entities->bodies.items[slot].dead || enemy == NONE || !is_threat(context->entities, slot, enemy))
        return;
    if (!observer->spotted && age_of(context, observer->stimuli[STIMULUS_NOISE].when) + SOON >= REPORT_SECONDS) {
        nf_observer_sense(context, observer, STIMULUS_NOISE, contact->who, point3_at(contact->place));
    } else {
        nf_observer_learn(context, observer, contact->who, contact->place);
    }
}

void nf_squads_share_sightings(const BrainStep *step) {
    const Brains *brains = step->brains;
    for (uint32_t i = 0; i < brains->members.count; i++) {
        SquadMember member = brains->members.items[i];
        const Observer *observer = &step->senses->observers.items[member.slot];
        if (!observer->spotted || !has_turn(step->context, observer->phase, look_period(step->context))) continue;
        Squad squad = nf_squad_named(brains, member.squad);
        for (const SquadMember *mate = squad.begin; mate != squad.end; mate++) {
            for (int k = 0; k < NFK_MAX_CONTACTS && mate->slot != member.slot; k++) {
                if (observer->contacts[k].spotted) report(step, &observer->contacts[k], mate->slot);
            }
        }
    }
}

static bool holds_token(const Brains *brains, const BrainInstance *instance, nfk_symbol token) {
    const Node *nodes = brains->library.nodes.items;
    FOR_EACH_STATE_ROUND(state, &brains->library, instance->state) {
        FOR_EACH_RUNNING(i, nodes, cells_of(brains, instance), state) {
            if (nodes[i].type->uses & USES_TOKEN && nodes[i].arguments[0].index == token) return true;
        }
    }
    return false;
}

uint32_t nf_token_holders(const AgentContext *agent, nfk_symbol token) {
    const Brains *brains = agent->step->brains;
    Squad squad = squad_of(brains, agent->slot);
    uint32_t count = 0;
    if (squad.begin == squad.end || !may_share(agent)) return 0;
    for (const SquadMember *mate = squad.begin; mate != squad.end; mate++)
        count += mate->slot != agent->slot && holds_token(brains, &brains->instances.items[mate->slot], token);
    return count;
}

nfk_status nfk_agent_set_squad(nfk_world *world, nfk_agent agent, const char *squad) {
    uint32_t slot;
    BrainInstance *instance;
    TRY(nf_take_instance(world, agent, &slot, &instance));
    Brains *brains = nf_brains_of(world);
    TRY(nf_check_name(nf_error_of(world), "the squad's name", squad ? squad : ""));
    nfk_symbol name = nf_symbol_find(nf_symbols_of(world), squad);
    if (name && name == instance->squad) return NFK_OK;
    if (nfk_squad_members(world, squad, NULL, 0) == NFK_MAX_SQUAD_SIZE)
        return FAIL(nf_error_of(world), NFK_LIMIT, "a squad has at most %d members", NFK_MAX_SQUAD_SIZE);
    if (!ARRAY_MAKE_ROOM(nf_memory_of(world), &brains->members, 1)) return FAIL_NO_MEMORY(nf_error_of(world));
    TRY(nf_take_symbol(world, "the squad's name", squad, &name));
    nf_squad_leave(brains, slot);
    if (name) join(brains, slot, name);
    return NFK_OK;
}

uint32_t nfk_squad_members(const nfk_world *world, const char *squad, nfk_agent *members, uint32_t capacity) {
    if (!world) return 0;
    Squad found = nf_squad_named(nf_brains_of(world), nf_symbol_find(nf_symbols_of(world), squad));
    uint32_t count = 0;
    for (const SquadMember *member = found.begin; member != found.end; member++, count++) {
        if (members && count < capacity) members[count] = handle_of(nf_entities_of(world), member->slot);
    }
    return count;
}
