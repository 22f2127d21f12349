// One agent walks to where you click.
import {createWorld, Draw} from "navfolk";
import {DebugView} from "navfolk/three";

import {onClick, run, say, scene} from "../stage.js";

const world = await createWorld();
world.level.setFloor([[-10, -6], [10, -6], [10, 6], [-10, 6]]);
world.level.addWall([[-4, -6], [-3, -6], [-3, 3], [-4, 3]], 2);
world.navmesh.bake(0.5);
const walker = world.agent.create({position: [-8, -3], speed: 5});

const view = new DebugView(world, Draw.level | Draw.navmesh | Draw.agents | Draw.paths);
scene.add(view);
say("Click where it should go.");
onClick((point) => walker.goTo(point));

run(22, (seconds) => {
    world.advance(seconds);
    for (const {type, cause} of world.events()) {
        if (type === "arrived") say("It has arrived.");
        if (type === "no_path") say(`There is no path: ${cause}.`);
    }
    view.update();
});
