import {createWorld} from "navfolk";

/** A floor of 40 by 20 m with a wall in its middle, which ends with the test. */
export async function createYard(t, def) {
    const world = await createWorld(def);
    t.after(() => world.destroy());
    world.level.setFloor([[0, 0], [40, 0], [40, 20], [0, 20]]);
    world.level.addWall([[19, 6], [21, 6], [21, 14], [19, 14]], 3);
    world.navmesh.bake(0.5);
    return world;
}

/** Steps until an event of that type, and returns it. */
export function stepUntil(world, type) {
    for (let step = 0; step < 3000; step++) {
        world.step();
        const event = world.events().find((each) => each.type === type);
        if (event) return event;
    }
    throw new Error(`there was no "${type}" event`);
}
