// The worker of src/worker.js.
import {createWorld} from "navfolk";

const SIDE = 61; // samples

self.onmessage = async ({data: shift}) => {
    const heights = Float32Array.from({length: SIDE * SIDE}, (_, i) => {
        return 4 * Math.sin((i % SIDE) / 5 + shift) * Math.cos(Math.floor(i / SIDE) / 7 + shift);
    });
    const world = await createWorld();
    const transform = {position: [-30, 0, -30]};
    world.part.create({shape: "heightfield", heights, columns: SIDE, rows: SIDE, transform});
    world.bake({slope: 0.55, progress: (done) => self.postMessage({done})});
    const save = world.save();
    world.destroy();
    self.postMessage({save}, [save.buffer]);
};
