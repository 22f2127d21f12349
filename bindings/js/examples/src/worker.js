// A worker bakes hills while the page goes on, and sends the world as a save.
import {createWorld, Draw} from "navfolk";
import {DebugView} from "navfolk/three";

import {onClick, run, say, scene} from "../stage.js";

const world = await createWorld();
const view = new DebugView(world, Draw.navmesh);
scene.add(view);

const baker = new Worker(new URL("../baker.js", import.meta.url), {type: "module"});
baker.onmessage = ({data: {done, save}}) => {
    if (!save) return say(`Baking: ${Math.round(100 * done)}%`);
    world.load(save);
    view.update();
    say(`Baked ${world.navmesh.list()[0].polygons} polygons. Click for other hills.`);
};

say("Click to bake some hills.");
onClick(() => baker.postMessage(Math.random() * 100));
run(75, () => {});
