// What the tests of groups share.
#pragma once

#include "support.h"

#define MOST_MEMBERS 128

typedef struct {
    nfk_world *world;
    nfk_group group;
    nfk_agent members[MOST_MEMBERS];
    uint32_t count;
} Company;

// A group called "company", without members.
Company make_company(nfk_world *world, uint32_t formation);

// Adds agents like `def` in a square round its position.
void enlist(Company *company, nfk_agent_def def, uint32_t count);

// A box of default agents.
Company muster(nfk_world *world, nfk_vec3 at, uint32_t count);

void order(const Company *company, nfk_vec3 goal);
nfk_group_def def_of(const Company *company);
nfk_group_info info_of(const Company *company);
nfk_membership membership_of_member(const Company *company, uint32_t index);
nfk_vec3 position_of_member(const Company *company, uint32_t index);

// The greatest distance between two living members.
double spread_of(const Company *company);

typedef struct {
    nfk_event event;
    double widest; // spread on the way
} Arrival;

// Runs until the group says `arrived`. It fails if that takes too long, if two agents overlap, or if any says `stuck`.
Arrival await_arrival(const Company *company, double seconds);

// Every member that has a slot must be on its place.
void assert_formed(const Company *company);
