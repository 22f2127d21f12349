// Each way in which values cross the API.
import assert from "node:assert/strict";
import test from "node:test";
import {setTimeout as pause} from "node:timers/promises";
import {setFlagsFromString} from "node:v8";
import {runInNewContext} from "node:vm";

import {ALL_TEAMS, createWorld, Draw, DROPS_ID, VERSION} from "navfolk";

import {createYard, stepUntil} from "./yard.mjs";

const at = (x, y, z) => ({x, y, z});

test("a definition has defaults, and setDef keeps what it leaves out", async (t) => {
    const world = await createYard(t);
    const given = {name: "Zoë 🙂", user: 2n ** 63n, orNearest: true};
    const agent = world.agent.create({...given, position: [2, 2], team: undefined});
    const before = agent.getDef();
    assert.deepEqual(before, {...before, ...given, mover: "navfolk", team: 0});
    agent.setDef({speed: 5});
    assert.deepEqual({...agent.getDef(), speed: before.speed}, before);
    assert.equal(agent.getDef().speed, 5);
    assert.equal(world.agent.create({...before, position: [5, 5]}).name(), before.name);
    world.setRules({respawn: 4});
    world.setRules({friendlyFire: true});
    assert.equal(world.getRules().respawn, 4);
    assert.equal(world.version(), VERSION);
});

test("two numbers are a point on the ground, whatever the axes", async (t) => {
    const world = await createYard(t, {axes: "y_down_2d"});
    assert.deepEqual(world.agent.create({position: [2, 3]}).getPose().position, at(2, 3, 0));
    assert.deepEqual(world.agent.create({position: {x: 5, y: 3}}).getPose().position, at(5, 3, 0));
});

test("a point may be a typed array, and points may be plain numbers", async (t) => {
    const world = await createYard(t);
    assert.deepEqual(world.agent.create({position: Float32Array.of(2, 0, 3)}).getPose().position, at(2, 0, 3));
    world.waypoints.set(null, [2, 0, 3, 5, 0, 3]);
    assert.deepEqual(world.waypoints.get(null), [at(2, 0, 3), at(5, 0, 3)]);
    assert.throws(() => world.waypoints.set(null, [2, 3, 5, 3]), /a multiple of 3/);
});

test("a handle is one object, in lists, events and after a load", async (t) => {
    const world = await createYard(t);
    const agent = world.agent.create({name: "ann", position: [2, 2]});
    agent.goTo(at(6, 0, 2));
    world.load(world.save().buffer);
    const {who, other} = stepUntil(world, "arrived");
    for (const found of [who, world.agent.list()[0], world.agent.find("ann"), world.agent.fromId(agent.id)]) {
        assert.equal(found, agent);
    }
    assert.deepEqual([other, world.agent.find("bob")], [null, null]);
    assert.equal(world.link.fromId(DROPS_ID).getDef().enabled, true);
});

test("poses come as columns, which are reused, outlive the memory's growth and can be set", async (t) => {
    const world = await createYard(t);
    const agents = [2, 4].map((x) => world.agent.create({position: [x, 3], mover: "host"}));
    const poses = world.agent.getPoses(agents);
    const {position} = poses;
    world.blob.set("ballast", new Uint8Array(40e6));
    assert.deepEqual([...position], [2, 0, 3, 4, 0, 3]);
    position[3] = 7;
    world.agent.setPoses(agents, poses);
    agents[0].setPose({position: [1, 1]});
    assert.equal(world.agent.getPoses(agents, poses).position, position);
    assert.deepEqual([...position], [1, 0, 1, 7, 0, 3]);
    assert.equal(world.agent.getPoses([], poses).position.length, 0);
});

test("a query answers with what it found, or with why not", async (t) => {
    const query = (await createYard(t)).query.create({sight: true});
    const path = query.path([2, 10], [38, 10]);
    assert.ok(path.status === "ok" && path.length > 36 && path.points.length > 2);
    assert.deepEqual(path.links, path.points.map(() => null));
    assert.match(query.path([2, 2], [90, 2]).reason, /goal/);
    assert.equal(query.path([2, 10], [38, 10], {budget: 1}).status, "out_of_budget");
    assert.equal(query.resume(0).length, path.length);
    assert.deepEqual(query.sight([2, 1, 10], [38, 1, 10]), {status: "blocked", end: at(19, 1, 10)});
    assert.deepEqual(query.terrain([2, 2]), {status: "ok", terrain: "ground"});
    const {corners, polygonSizes} = query.polygons([0, 0], Infinity);
    assert.equal(polygonSizes.reduce((sum, size) => sum + size), corners.length);
});

test("a brain's variables are plain values, and its actions are events", async (t) => {
    const world = await createYard(t);
    const variables = {count: 3, flag: true, place: "point", friend: "agent"};
    world.brain.set("clerk", {start: "work", variables, states: {work: {do: {action: "wave"}}}});
    world.brain.set("copy", world.brain.get("clerk"));
    const agent = world.agent.create({position: [2, 2], brain: "copy"});
    const values = () => Object.keys(variables).map((name) => agent.getVariable(name));
    assert.deepEqual(values(), [3, true, null, null]);
    for (const wanted of [[4, false, at(1, 0, 2), agent], [0, true, null, null]]) {
        Object.keys(variables).forEach((name, i) => agent.setVariable(name, wanted[i]));
        assert.deepEqual(values(), wanted);
    }
    const {name, ticket} = stepUntil(world, "action");
    assert.deepEqual([name, agent.getThought().state], ["wave", "work"]);
    agent.finishAction(ticket, true);
    const pick = {lines: [{ring: {radius: 5}}], target: [10, 10]};
    assert.deepEqual(agent.pick(pick).position, agent.getCandidates(pick)[0].position);
});

test("arrays go in definitions, by pointer and in place", async (t) => {
    const world = await createWorld();
    t.after(() => world.destroy());
    world.level.setGrid({columns: 3, rows: 2, walkable: [1, 1, 1, 1, 0, 1], cellSize: 4});
    assert.deepEqual(world.level.getCells(0, 1, 3, 1), Uint8Array.of(1, 0, 1));
    const points = [at(0, 0, 0), at(0, 0, 1), at(1, 0, 0)];
    const door = world.obstacle.create({shape: "polygon", points, openTo: ALL_TEAMS});
    assert.deepEqual([door.getDef().points.length, door.getDef().openTo], [3, ALL_TEAMS]);

    world.level.clear();
    const square = Float32Array.of(0, 0, 0, 0, 0, 9, 9, 0, 9, 9, 0, 0);
    world.navmesh.add({vertices: square, indices: [0, 1, 2, 3], polygonSizes: [4], radius: 1});
    world.navmesh.add({vertices: square, indices: Uint16Array.of(0, 1, 2), radius: 2});
    assert.deepEqual(world.navmesh.list().map(({area}) => area), [81, 40.5]);
    const transform = {position: [0, 2, 0]};
    world.part.create({points: square, indices: [0, 1, 2], surface: {terrain: "mud"}, transform});
    assert.deepEqual(world.level.getTriangles().map(({y}) => y), [2, 2, 2]);
});

test("a vehicle's defaults follow its type, and a train has wagons", async (t) => {
    const world = await createYard(t);
    world.roads.set({roads: [{name: "rails", points: [[0, 50], [900, 50]], rail: true}]});
    const train = world.vehicle.create({type: "train", points: [[200, 50], [800, 50]], wagonLengths: [12, 20]});
    world.step();
    assert.ok(train.getTraits().length > 10);
    assert.deepEqual([...train.getWagons().length], [12, 20]);
    assert.equal(train.getInfo().type, "train");
});

test("drawing, blobs, checkpoints and callbacks", async (t) => {
    let time = 0;
    const world = await createYard(t, {clock: () => ++time});
    const {lines} = world.draw(Draw.navmesh);
    assert.ok(lines.count > 0 && lines.a.length === 3 * lines.count);
    assert.deepEqual(new Set(lines.layer), new Set([Draw.navmesh]));
    const checkpoint = world.checkpoint.create();
    checkpoint.take();
    world.blob.set("score", Uint8Array.of(7));
    world.step();
    assert.ok(world.phase.list().every(({seconds}) => seconds > 0));
    assert.deepEqual(world.blob.get("score"), Uint8Array.of(7));
    checkpoint.restore();
    assert.deepEqual([world.blob.get("score"), world.steps()], [null, 0]);

    const reports = [];
    world.level.setTriangles([[0, 0], [0, 80], [80, 0]], [0, 1, 2]);
    world.bake({progress: (done) => reports.push(done)});
    assert.equal(reports.at(-1), 1);
});

// Each of these leaks would pass the 2 GB that the worlds of a thread have.
test("a destroyed world frees its checkpoints, and the collector frees those that are dropped", async (t) => {
    setFlagsFromString("--expose-gc");
    const collect = runInNewContext("gc");
    const ballast = new Uint8Array(50e6);
    const kept = await createYard(t);
    kept.blob.set("ballast", ballast);
    for (let round = 0; round < 45; round++) {
        const world = await createWorld();
        world.blob.set("ballast", ballast);
        world.checkpoint.create().take();
        world.destroy();
        assert.doesNotThrow(() => kept.checkpoint.create().take());
        collect();
        await pause();
    }
});
