// A mistake in a scene gets the file, the line and the cause, and leaves the world as it was.
#include "files.h"

static void mistakes_of_syntax(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {"", ":1: the file is empty"},
        {"- 1", ":1: a scene must be a map"},
        {"level:", ":1: a scene must give its format version"},
        {"new: 1\nnavfolk: 2", ":2: format version \"2\" is not known"},
        {YARD "kinds:\n\tox: {}", ":4: YAML is indented with spaces"},
        {YARD "agents: [\n{at: [1, 1}]", ":4: did not find expected ',' or ']'"},
        {YARD "# caf\xE9 noir\n", ":3: this is not UTF-8"},
        {"```yaml\n" YARD, ":1: remove the ```"},
        {"{\n// mine\n\"navfolk\": 1}", ":2: a comment starts with #"},
        {"navfolk:\xC2\xA0 1\nlevel:", ":1: there is a no-break space"},
        {YARD "---\nnavfolk: 1", ":4: a second document"},
        {YARD "kinds:\nkinds:", ":4: duplicate key \"kinds\"; the first is on line 3"},
        {YARD "agents: &self [*self]", ":3: no anchor &self"},
        {YARD "kinds: {<<: 3}", ":3: << must be given a map"},
        {YARD "[a]: 1", ":3: a key must be a word"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

static void mistakes_in_kinds_and_agents(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {YARD "kinds:\n  ox:\n    sped: 1", ":5: unknown key \"sped\"; did you mean \"speed\"?"},
        {YARD "weather: wet", ":3: unknown key \"weather\"; the choices are: navfolk, level, terrains"},
        {YARD "kinds: {ox: {radius: -1}}", ":3: radius must be from 0 to 50, not -1"},
        {YARD "kinds: {ox: {height: .nan}}", ":3: height must be a finite number, not \".nan\""},
        {YARD "kinds: {ox: {height: 1e999}}", ":3: height must be a finite number"},
        {YARD "kinds:\n  ox:\n    height: 1,5", ":5: height must be a finite number, not \"1,5\"; write decimals with"},
        {YARD "kinds: {ox: {speed: 5 cubits}}", ":3: speed must be a number of metres a second, or"},
        {YARD "kinds: {ox: {priority: 1.5}}", ":3: priority must be a whole number"},
        {YARD "kinds: {ox: {or_nearest: maybe}}", ":3: or_nearest must be true or false"},
        {YARD "kinds: {ox: {mover: Host}}", ":3: unknown mover \"Host\"; did you mean \"host\"?"},
        {YARD "kinds: {walker: }\nagents: [{kind: wlaker}]", ":4: unknown kind \"wlaker\"; did you mean \"walker\"?"},
        {YARD "kinds: {Tu\xCC\x88r: }\nagents: [{kind: T\xC3\xBCr}]",
         ":4: unknown kind \"T\xC3\xBCr\"; did you mean \"Tu\xCC\x88r\"? Its accents are encoded differently"},
        {YARD "kinds: {\"a\\nb\\e\": }\nagents: [{kind: walker}]",
         ":4: unknown kind \"walker\"; the choices are: a?b?"},
        {YARD "agents: {ann: 1}", ":3: agents must be a list, not a map"},
        {YARD "agents:\n- name: ann", ":4: the key \"at\" is missing"},
        {YARD "agents:\n- at: [1]", ":4: at must be [x, z] or [x, y, z], not a list of 1"},
        {YARD "agents:\n- name: ann\n  at: [99, 99]", ":5: "},
        {YARD "agents:\n- {at: [1, 1], facing: [0, 0]}", ":4: facing must point along the ground"},
        {YARD "agents:\n- name: ann\n- name: ann", ":5: duplicate name \"ann\"; the first is on line 4"},
        {YARD "agents:\n- {name: ann, at: [1, 1], follow: anne}", ":4: unknown agent \"anne\"; did you mean \"ann\"?"},
        {YARD "agents:\n- {name: a, at: [1, 1], goal: [2, 2], follow: a}", ":4: an agent may have a goal or follow"},
        {"navfolk: 1\nagents:\n- at: [1, 1]", ":3: an agent needs a level"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

#define PAIR YARD "agents: [{name: ann, at: [1, 1]}, {name: bob, at: [3, 1], goal: [9, 9]}]\ngroups:\n"

static void mistakes_in_groups(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {PAIR "- {members: [anne]}", ":5: unknown agent \"anne\"; did you mean \"ann\"?"},
        {PAIR "- {members: [ann]}\n- {members: [ann]}", ":6: \"ann\" is in a group already"},
        {PAIR "- {members: [bob]}", ":5: \"bob\" has an order of its own, on line 3"},
        {PAIR "- {members: [~]}", ":5: "},
        {PAIR "- {name: ann}", ":5: duplicate name \"ann\"; an agent has it too"},
        {PAIR "- {name: band}\n- {name: band}", ":6: duplicate name \"band\"; the first is on line 5"},
        {PAIR "- {formation: wege}", ":5: unknown formation \"wege\"; did you mean \"wedge\"?"},
        {PAIR "- {formation: box, slots: [[0, 0]]}", ":5: a group may have a formation or slots"},
        {PAIR "- {slots: []}", ":5: a custom formation needs slots"},
        {PAIR "- {goal: [5, 5]}", ":5: a group that has a goal needs members"},
        {PAIR "- {members: [ann], facing: [1, 0]}", ":5: a group's facing needs a goal"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

static void mistakes_in_the_level(void **state) {
    (void)state;
    write_text("cut.obj", "v 0 0 0\nv 1 1\n");
    const Mistake mistakes[] = {
        {"navfolk: 1\nlevel: {walls: []}", ":2: a level needs a \"floor\" or a \"file\""},
        {"navfolk: 1\nlevel: {floor: [[0, 0], [1, 1]]}", ":2: floor needs at least 3 points"},
        {"navfolk: 1\nlevel:\n  floor: [[0, 0], [9, 9], [9, 0], [0, 9]]", ":3: "},
        {"navfolk: 1\nlevel: {floor: [[0, 0], [1e30, 0], [0, 1]]}", ":2: a coordinate must be from -16250 to 16250"},
        {"navfolk: 1\nlevel: {file: nowhere.obj}", ":2: nowhere.obj: cannot be read"},
        {"navfolk: 1\nlevel: {file: cut.obj}", ":2: cut.obj:2: a vertex needs x, y and z"},
        {"navfolk: 1\nlevel: {file: a.txt}", ":2: a level's file must end in"},
        {"navfolk: 1\nlevel:\n  file: a.obj\n  walls: []", ":4: \"walls\" does not apply to a 3D level"},
        {"navfolk: 1\nlevel:\n  file: a.map\n  scale: 2", ":4: \"scale\" does not apply to a grid map"},
        {"navfolk: 1\nlevel: {file: a.obj, slope: 90}", ":2: slope must be from 0 to 85 degrees"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

static void absurd_documents_are_refused(void **state) {
    (void)state;
    static char deep[100000];
    memset(deep, '[', sizeof deep - 1);
    char aliases[1000] = "- &a0 [1, 1]\n";
    for (int i = 0; i < 30; i++) {
        size_t used = strlen(aliases);
        snprintf(aliases + used, sizeof aliases - used, "- &a%d [*a%d, *a%d]\n", i + 1, i, i);
    }
    const Mistake mistakes[] = {
        {deep, ":1: lists and maps are nested more than 64 deep"},
        {aliases, ":23: there are more than 20000000 values"},
    };
    expect_mistakes("yard.yaml", mistakes, COUNT_OF(mistakes));
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    nfk_world *world = nfk_world_create(NULL, NULL);
    assert_int_equal(nfk_import(NULL, "yard.yaml", NULL), NFK_INVALID);
    assert_int_equal(nfk_import(world, NULL, NULL), NFK_INVALID);
    assert_int_equal(nfk_import(world, "yard.yaml", &(nfk_import_def){0}), NFK_INVALID);
    assert_int_equal(nfk_import(world, "nowhere.yaml", NULL), NFK_IO);
    assert_int_equal(nfk_import(world, "notes.txt", NULL), NFK_BAD_DATA);
    nfk_import_def def = nfk_import_defaults();
    def.bytes = "";
    def.byte_count = NFK_MAX_SCENE_BYTES + 1;
    assert_int_equal(nfk_import(world, "yard.yaml", &def), NFK_LIMIT);
    def.scale = NAN;
    assert_int_equal(nfk_import(world, "yard.yaml", &def), NFK_INVALID);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_of_syntax),        cmocka_unit_test(mistakes_in_kinds_and_agents),
        cmocka_unit_test(mistakes_in_the_level),     cmocka_unit_test(absurd_documents_are_refused),
        cmocka_unit_test(bad_arguments_are_refused), cmocka_unit_test(mistakes_in_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
