// A level is baked from three.js meshes.
import {createWorld} from "navfolk";
import {DebugView, setLevel} from "navfolk/three";
import {BoxGeometry, Group, Mesh, MeshLambertMaterial} from "three";

import {onClick, run, say, scene} from "../stage.js";

const level = new Group();
function addBox(size, position, slope = 0) {
    const box = new Mesh(new BoxGeometry(...size), new MeshLambertMaterial({color: "#707a88"}));
    box.position.set(...position);
    box.rotation.z = slope;
    level.add(box);
}
addBox([24, 1, 14], [0, -0.5, 0]); // the ground
addBox([7, 2, 7], [0, 1, 0]); // a terrace
addBox([6.4, 0.2, 3], [6.5, 0.9, 0], -0.32); // a ramp up to it

const world = await createWorld();
setLevel(world, level);
world.bake({radius: 0.5, jumpDown: 3});
const walker = world.agent.create({position: [-9, 0, 4], speed: 6});

const view = new DebugView(world);
scene.add(level, view);
say("Click on the terrace, and then below it.");
onClick((point) => walker.goTo(point), level);

run(26, (seconds) => {
    world.advance(seconds);
    for (const {type, position} of world.events()) {
        if (type === "arrived") say(`It has arrived, ${Math.round(position.y)} m up.`);
    }
    view.update();
});
