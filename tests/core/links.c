#include "links.h"

nfk_world *make_split_room(void) {
    nfk_world *world = make_room(30, 0, 0, 40, 20);
    add_box(world, 19, -1, 21, 21);
    assert_ok(nfk_navmesh_bake(world, 0.5));
    return world;
}

nfk_link_def link_between(uint32_t kind, nfk_vec3 from, nfk_vec3 to) {
    nfk_link_def def = nfk_link_defaults();
    def.type = kind;
    def.from = from;
    def.to = to;
    return def;
}

nfk_link add_link(nfk_world *world, nfk_link_def def) {
    nfk_link link;
    assert_ok(nfk_link_create(world, &def, &link));
    return link;
}

nfk_link add_link_across(nfk_world *world, uint32_t kind, double z) {
    return add_link(world, link_between(kind, xz(18, z), xz(22, z)));
}

nfk_crossing crossing_of(nfk_world *world, nfk_agent agent) {
    nfk_crossing crossing;
    assert_ok(nfk_agent_get_crossing(world, agent, &crossing, sizeof crossing));
    return crossing;
}
