// Squads. A squad is only a name that its members have, and stores nothing of its own. Each member has a copy of the
// shared variables, and a write goes to them all. A token is held by running a `token` node, so it cannot leak.
#pragma once

#include "brain/nodes/node.h"

typedef struct {
    const SquadMember *begin, *end;
} Squad;

static inline int compare_members(const void *a, const void *b) {
    const SquadMember *first = a;
    const SquadMember *second = b;
    return first->squad != second->squad ? COMPARE(first->squad, second->squad) : COMPARE(first->slot, second->slot);
}

// Empty for 0.
Squad nf_squad_named(const Brains *brains, nfk_symbol name);

// The agent must have a brain, and need not be in a squad.
void nf_squad_leave(Brains *brains, uint32_t slot);

// Gives an agent's shared variables the values that its squadmates have.
void nf_squad_take_variables(const Brains *brains, uint32_t slot);

// Gives the agent's value of a variable to each squadmate that shares one of the same name and type.
void nf_squad_share_variable(const Brains *brains, uint32_t slot, const Variable *variable);

// Has each member that looks in this step tell the others of every enemy that it sees.
void nf_squads_share_sightings(const BrainStep *step);

// How many of the agent's squadmates hold a token of that name.
uint32_t nf_token_holders(const AgentContext *agent, nfk_symbol token);

// Lists the members anew from the instances, after loading. Returns false without memory.
bool nf_squads_list_members(const Memory *memory, Brains *brains);
