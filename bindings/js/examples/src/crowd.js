// A thousand agents are drawn by one InstancedMesh.
import {createWorld, Draw} from "navfolk";
import {DebugView, setInstances} from "navfolk/three";
import {ConeGeometry} from "three";

import {instances, onClick, run, say, scene} from "../stage.js";

const world = await createWorld();
world.level.setFloor([[-45, -30], [45, -30], [45, 30], [-45, 30]]);
for (const z of [-22, -8, 6, 20]) {
    world.level.addWall([[-2, z], [2, z], [2, z + 3], [-2, z + 3]], 3);
}
world.navmesh.bake(0.4);

const agents = Array.from({length: 1000}, (_, i) => {
    const position = [-42 + (i % 25) * 1.3, -26 + Math.floor(i / 25) * 1.3];
    return world.agent.create({position, radius: 0.4, speed: 6});
});
const army = world.group.create({formation: "box", spacing: 0.4});
army.add(agents);

const mesh = instances(new ConeGeometry(0.4, 1.8, 5), agents.length, "#f2a65a");
scene.add(new DebugView(world, Draw.level).update());
say("Click where they should form up.");
onClick((point) => army.goTo(point));

let poses;
run(95, (seconds) => {
    world.advance(seconds);
    poses = world.agent.getSmoothPoses(agents, poses); // it reuses the arrays
    setInstances(mesh, poses);
    const {activity, distanceLeft} = army.getInfo();
    if (activity !== "idle") say(`They are ${activity}, with ${Math.round(distanceLeft)} m to go.`);
});
