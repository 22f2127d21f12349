#include "companies.h"

Company make_company(nfk_world *world, uint32_t formation) {
    Company company = {.world = world};
    nfk_group_def def = nfk_group_defaults(world);
    def.name = "company";
    def.formation = formation;
    assert_ok(nfk_group_create(world, &def, &company.group));
    return company;
}

void enlist(Company *company, nfk_agent_def def, uint32_t count) {
    uint32_t side = (uint32_t)ceil(sqrt(count));
    nfk_vec3 middle = def.position;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        Vec2 cell = {i % side - (side - 1) / 2.0, row - (side - 1) / 2.0};
        def.position = moved(middle, scale(cell, 2 * def.radius + 0.3));
        company->members[company->count + i] = add_agent(company->world, def);
    }
    assert_ok(nfk_group_add(company->world, company->group, &company->members[company->count], count));
    company->count += count;
}

Company muster(nfk_world *world, nfk_vec3 at, uint32_t count) {
    Company company = make_company(world, NFK_FORMATION_BOX);
    enlist(&company, walker_at(world, at, 3), count);
    return company;
}

void order(const Company *company, nfk_vec3 goal) {
    assert_ok(nfk_group_go_to(company->world, company->group, goal, xz(0, 0)));
}

nfk_group_def def_of(const Company *company) {
    nfk_group_def def;
    assert_ok(nfk_group_get_def(company->world, company->group, &def, sizeof def));
    return def;
}

nfk_group_info info_of(const Company *company) {
    nfk_group_info info;
    assert_ok(nfk_group_get_info(company->world, company->group, &info, sizeof info));
    return info;
}

nfk_membership membership_of_member(const Company *company, uint32_t index) {
    nfk_membership membership;
    assert_ok(nfk_agent_get_memberships(company->world, &company->members[index], 1, &membership, sizeof membership));
    return membership;
}

nfk_vec3 position_of_member(const Company *company, uint32_t index) {
    return pose_of(company->world, company->members[index]).position;
}

double spread_of(const Company *company) {
    nfk_vec3 positions[MOST_MEMBERS];
    double spread = 0;
    for (uint32_t i = 0, living = 0; i < company->count; i++) {
        if (!vitals_of(company->world, company->members[i]).alive) continue;
        positions[living] = position_of_member(company, i);
        for (uint32_t j = 0; j < living; j++) spread = max_of(spread, distance3(positions[living], positions[j]));
        living++;
    }
    return spread;
}

Arrival await_arrival(const Company *company, double seconds) {
    Arrival arrival = {0};
    double rate = company->world->content.settings.step_rate;
    for (long step = 0; step < lround(seconds * rate); step++) {
        Tally tally = run_for(company->world, 1 / rate);
        assert_between(tally.worst_overlap, 0, 0.005);
        assert_int_equal(tally.events[NFK_EVENT_STUCK], 0);
        if (step % 10 == 0) arrival.widest = max_of(arrival.widest, spread_of(company));
        nfk_events events = nfk_world_events(company->world);
        for (uint32_t i = 0; i < events.count; i++) {
            arrival.event = *nfk_event_at(events, i);
            if (arrival.event.type == NFK_EVENT_ARRIVED && arrival.event.group.id == company->group.id) return arrival;
        }
    }
    fail_msg("the group has not arrived after %g s", seconds);
    return arrival;
}

void assert_formed(const Company *company) {
    for (uint32_t i = 0; i < company->count; i++) {
        nfk_membership membership = membership_of_member(company, i);
        if (membership.status < NFK_MEMBER_MARCHING) continue;
        assert_int_equal(membership.status, NFK_MEMBER_PLACED);
        assert_between(distance3(position_of_member(company, i), membership.place), 0, 0.5);
    }
}
