// The package reaches the hashes that the native command line reaches.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {readFileSync, writeFileSync} from "node:fs";
import test from "node:test";

import {createWorld} from "navfolk";

const ROOT = process.env.NAVFOLK_ROOT;
const SECONDS = 20;

const navfolk = (...words) => execFileSync(`${ROOT}/build/navfolk`, words, {encoding: "utf8"});

function assertPlaysAsInC(world, file) {
    const events = {};
    for (let step = 0; step < SECONDS * 30; step++) {
        world.step();
        for (const {type} of world.events()) events[type] = (events[type] ?? 0) + 1;
    }
    const native = JSON.parse(navfolk("run", file, "--seconds", String(SECONDS), "--json"));
    assert.deepEqual(events, native.events);
    assert.equal(world.hash(), BigInt(`0x${native.hash}`));
    return events;
}

for (const scene of ["capture", "village", "city", "obstacle_course"]) {
    test(`the scene ${scene} plays from its save, and C opens what we save`, async () => {
        navfolk("bake", `${ROOT}/scenes/${scene}.yaml`, "-o", `${scene}.nfk`);
        const world = await createWorld();
        world.load(readFileSync(`${scene}.nfk`));
        assertPlaysAsInC(world, `${scene}.nfk`);
        writeFileSync(`${scene}.nfk`, world.save());
        assertPlaysAsInC(world, `${scene}.nfk`);
        world.destroy();
    });
}

// It has every form that a node can take.
const watchman = {
    start: "work",
    variables: {boredom: 0, alert: false, desk: "point", stand: 2},
    shared: {alarms: 0},
    do: {ramp: {variable: "boredom", to: 100}},
    transitions: [{to: "fight", when: {all: ["sees_enemy", {not: "target_dead"}]}}],
    subtrees: {
        visit: {parameters: ["place", {seconds: 1}], do: {sequence: [{move_to: "place"}, {wait: "seconds"}]}},
        glance: {do: {look_around: 1}},
    },
    states: {
        work: {
            start: "write",
            states: {
                write: {do: {visit: "home"}, transitions: [{to: "roam", when: "done"}]},
                roam: {
                    do: {repeat: {times: 9, do: {repeat: {first: "stand", do: {try: "glance"}}}}},
                    transitions: [{to: "walk", when: {after: 1.5}}],
                },
                walk: {do: {repeat: {wander: {radius: 15}}}},
            },
        },
        fight: {
            do: {parallel: [{set: {variable: "alert", value: true}}, {attack: null}, {repeat: "chase"}]},
            transitions: [{to: "work", when: "target_dead"}],
        },
    },
};

test("a game made of plain objects is the same game as its scene", async () => {
    const floor = [[0, 0], [24, 0], [24, 12], [0, 12]];
    const wall = [[11, 3], [13, 3], [13, 9], [11, 9]];
    const agents = [
        {name: "guard", at: [3, 6], team: 1, brain: "watchman", sight: {range: 15}, weapon: {range: 8}},
        {name: "thief", at: [22, 6], team: 2, speed: 1, goal: [2, 2]},
    ];
    const level = {floor, walls: [{polygon: wall, height: 3}]};
    writeFileSync("game.json", JSON.stringify({navfolk: 1, level, brains: {watchman}, agents}));

    const world = await createWorld();
    world.level.setFloor(floor);
    world.level.addWall(wall, 3);
    world.navmesh.bake(0.5);
    world.brain.set("watchman", watchman);
    world.agent.create({name: "guard", position: [3, 6], team: 1, brain: "watchman", sightRange: 15, weaponRange: 8});
    world.agent.create({name: "thief", position: [22, 6], team: 2, speed: 1}).goTo([2, 2]);

    navfolk("bake", "game.json", "-o", "game.nfk");
    const imported = await createWorld();
    imported.load(readFileSync("game.nfk"));
    assert.deepEqual(world.brain.get("watchman"), imported.brain.get("watchman"));
    assert.ok(assertPlaysAsInC(world, "game.json").died);
});
