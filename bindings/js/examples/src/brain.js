// A brain is a plain object: states, each with a behaviour tree.
import {createWorld, Draw} from "navfolk";
import {DebugView} from "navfolk/three";

import {onClick, run, say, scene} from "../stage.js";

const world = await createWorld();
world.level.setFloor([[-14, -8], [14, -8], [14, 8], [-14, 8]]);
world.level.addWall([[-8, -1], [-7, -1], [-7, 5], [-8, 5]], 2);
world.navmesh.bake(0.5);

world.brain.set("dog", {
    start: "watch",
    states: {
        watch: {
            do: {sequence: [{move_to: "home"}, "scan"]},
            transitions: [{to: "chase", when: "sees_enemy"}],
        },
        chase: {
            do: {chase: {distance: 1.5}},
            transitions: [{to: "watch", when: {not: {knows_enemy: 2}}}],
        },
    },
});
const dog = world.agent.create({position: [6, 0], facing: [-1, 0], team: 1, brain: "dog", sightRange: 9});
const you = world.agent.create({position: [-11, 2], team: 2, speed: 6});

const view = new DebugView(world, Draw.level | Draw.agents | Draw.senses);
scene.add(view);
say("Click to walk into the dog's sight.");
onClick((point) => you.goTo(point));

run(30, (seconds) => {
    world.advance(seconds);
    for (const {type, who, name} of world.events()) {
        if (type === "state" && who === dog) say(`The dog's state is now "${name}".`);
    }
    view.update();
});
