// Wrong use throws, says what is wrong, and leaves the world as it was.
import assert from "node:assert/strict";
import test from "node:test";

import {createWorld, NavfolkError} from "navfolk";

import {createYard} from "./yard.mjs";

const TRIANGLE = [[0, 0], [0, 9], [9, 0]];
const brainThat = (tree) => ({start: "a", states: {a: {do: tree}}});

test("mistakes are named", async (t) => {
    const [world, other] = [await createYard(t), await createYard(t)];
    const [agent, stranger] = [world, other].map((each) => each.agent.create({position: [2, 2]}));
    const crate = world.obstacle.create({position: [30, 3]});
    const endless = {};
    endless.sequence = [endless];
    const hash = world.hash();
    const mistakes = [
        [() => world.agent.create({sped: 3}), /def has an unknown key "sped"; did you mean "speed"/],
        [() => world.agent.create({sight_range: 3}), /did you mean "sightRange"/],
        [() => world.agent.create({sight: {range: 3}}), /did you mean "sightRange"/],
        [() => world.agent.create({speed: "3"}), /def.speed must be a number, not "3"/],
        [() => world.agent.create({team: -1}), /def.team must be a whole number/],
        [() => world.agent.create({mover: "playr"}), /did you mean "player"/],
        [() => world.agent.create({name: "a\0b"}), /no NUL/],
        [() => world.agent.create([2, 2]), /def must be a plain object, not an array/],
        [() => world.agent.create({position: [2, 2], radius: 3}), /navmesh/],
        [() => agent.goTo(), /goal must be a point/],
        [() => agent.goTo({x: 1, y: 2}), /goal must be a point/],
        [() => agent.goTo([NaN, 0]), /finite/],
        [() => agent.hold("no"), /held must be true or false/],
        [() => agent.follow(crate), /leader must be an Agent, not an Obstacle/],
        [() => agent.follow(stranger), /leader belongs to another world/],
        [() => agent.setDef({speed: 9, team: 1.5}), /def.team/],
        [() => world.agent.setPoses([agent], []), /poses must have 1 items, but has 0/],
        [() => world.level.setTriangles(TRIANGLE, [0, 1]), /indices must have a multiple of 3/],
        [() => world.level.setCells(0, 0, 2, 2, [1]), /walkable must have 4 items/],
        [() => world.level.setGrid({columns: 9, rows: 9, walkable: [1]}), /def.walkable must have 81 items/],
        [() => world.navmesh.add({vertices: TRIANGLE, indices: [0, 1, 2], polygonSizes: [4]}), /indices must have 4/],
        [() => world.vehicle.create({points: TRIANGLE, waits: [1]}), /def.waits must have 3 items/],
        [() => world.obstacle.create({points: Array(17).fill([0, 0])}), /may have 16 items/],
        [() => world.load("save"), /bytes must be an array/],
        [() => world.load(world.save().subarray(1)), {status: "bad_data"}],
        [() => world.brain.set("b", brainThat({sequence: ["atack"]})), /states.a.do.sequence\[0\]: .*mean "attack"/],
        [() => world.brain.set("b", brainThat({move_to: {place: [1, 2]}})), /a point goes in a variable/],
        [() => world.brain.set("b", brainThat(endless)), RangeError],
        [() => world.brain.set("b", {states: {}}), /brain.start must be a name/],
    ];
    for (const [mistake, error] of mistakes) assert.throws(mistake, error, String(mistake));
    assert.equal(world.hash(), hash);
    await assert.rejects(createWorld({stepRate: 0}), NavfolkError);
});

test("what is destroyed is stale", async (t) => {
    const world = await createYard(t);
    const agent = world.agent.create({position: [2, 2]});
    const [query, checkpoint] = [world.query.create(), world.checkpoint.create()];
    agent.destroy();
    query.destroy();
    for (const call of [() => agent.stop(), () => query.height([2, 2])]) assert.throws(call, {status: "stale"});
    world.destroy();
    for (const call of [() => world.step(), () => checkpoint.take()]) assert.throws(call, {status: "stale"});
    checkpoint.destroy();
});

test("a callback cannot call in, and what it throws comes out after the call", async (t) => {
    const world = await createYard(t);
    world.level.setTriangles(TRIANGLE, [0, 1, 2]);
    assert.throws(() => world.bake({progress: () => world.destroy()}), /inside one of its own calls/);
    assert.equal(world.navmesh.list().length, 1);
});

function methodsOf(object) {
    const names = new Set();
    for (let each = object; each !== Object.prototype; each = Object.getPrototypeOf(each)) {
        for (const [name, {value}] of Object.entries(Object.getOwnPropertyDescriptors(each))) {
            if (typeof value === "function") names.add(name);
        }
    }
    const others = ["constructor", "call", "answer", "destroy"];
    return [...names].filter((name) => !others.includes(name)).map((name) => [object, name]);
}

test("no method crashes, whatever it is given", async (t) => {
    const world = await createYard(t);
    world.roads.set({roads: [{points: [[0, 50], [300, 50]]}]});
    const handles = [
        world.agent.create({position: [2, 2], brain: "guard"}), world.vehicle.create(), world.group.create(),
        world.obstacle.create({position: [30, 3]}), world.link.create({from: [2, 9], to: [30, 9]}),
        world.spot.create({tags: "a"}), world.area.create({points: TRIANGLE}), world.part.list()[1],
    ];
    const receivers = [world, ...Object.values(world), ...handles, world.query.create(), world.checkpoint.create()];
    const values = [
        undefined, null, true, 0, 1, 3, -1, 0.5, NaN, 2 ** 32 - 1, 1n, "", "guard", [], {}, [3, 3], TRIANGLE, [0, 1, 2],
        new Uint8Array(9), new Float32Array(9), {points: TRIANGLE}, [{}], [null], [handles[0]], Symbol(), ...handles,
    ];
    let state = 1;
    const draw = () => values[(state = (state * 48271) % 2147483647) % values.length];
    const methods = receivers.flatMap(methodsOf);
    assert.ok(methods.length > 190);
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 0; // most of the time would go to these
    t.after(() => (Error.stackTraceLimit = limit));
    for (const [object, name] of methods) {
        for (let round = 0; round < 100; round++) {
            try {
                object[name](draw(), draw(), draw(), draw(), draw());
            } catch (error) {
                const isOurs = error instanceof NavfolkError || / must (be|have) |cannot be|unknown key/.test(error);
                assert.ok(isOurs, `${name}: ${error}`);
            }
        }
        world.step();
    }
    world.load(world.save()); // loading validates the whole state
});
