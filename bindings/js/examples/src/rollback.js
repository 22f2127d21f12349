// After a rollback, the world reaches the same bits again.
import {createWorld, Draw} from "navfolk";
import {DebugView} from "navfolk/three";

import {onClick, run, say, scene} from "../stage.js";

const world = await createWorld({seed: 7});
world.level.setFloor([[-10, -6], [10, -6], [10, 6], [-10, 6]]);
world.navmesh.bake(0.5);
for (let i = 0; i < 20; i++) {
    world.agent.create({position: [-9 + 2 * (i % 10), i < 10 ? -3 : 3], brain: "civilian", team: 1, sightRange: 5});
}
const start = world.checkpoint.create();
start.take();

const view = new DebugView(world, Draw.level | Draw.agents);
scene.add(view);
say("Click to roll back to the start, and replay to now.");

onClick(() => {
    const [steps, hash] = [world.steps(), world.hash()];
    start.restore();
    while (world.steps() < steps) world.step();
    say(`${steps} steps replayed to ${world.hash() === hash ? "the same" : "another"} hash: ${hash.toString(16)}`);
});
run(22, (seconds) => {
    world.advance(seconds);
    view.update();
});
