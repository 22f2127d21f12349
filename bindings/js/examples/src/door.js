// A door changes the navmesh in play, and the next query sees it.
import {ALL_TEAMS, createWorld, Draw} from "navfolk";
import {DebugView} from "navfolk/three";

import {onClick, run, say, scene} from "../stage.js";

const world = await createWorld();
world.level.setFloor([[-10, -6], [10, -6], [10, 6], [-10, 6]]);
world.level.addWall([[-0.5, -6], [0.5, -6], [0.5, -1.5], [-0.5, -1.5]], 2);
world.level.addWall([[-0.5, 1.5], [0.5, 1.5], [0.5, 6], [-0.5, 6]], 2);
world.navmesh.bake(0.5);
const door = world.obstacle.create({position: [0, 0], length: 0.5, width: 3});
const query = world.query.create();

const view = new DebugView(world, Draw.level | Draw.navmesh | Draw.obstacles);
scene.add(view.update());
say("Click to open and shut the door.");

onClick(() => {
    door.setDef({openTo: door.getDef().openTo ? 0 : ALL_TEAMS});
    const path = query.path([-8, -4], [8, -4]);
    say(path.status === "ok" ? `The way across is ${path.length.toFixed(1)} m.` : `No way: ${path.reason}.`);
    view.update();
});
run(22, () => {});
