// What the compiler must refuse. The README's examples show what it must accept.
import {createWorld} from "navfolk";

const world = await createWorld();
const agent = world.agent.create();
// @ts-expect-error: an unknown key
world.agent.create({sped: 3});
// @ts-expect-error: an unknown word
world.agent.create({mover: "playr"});
// @ts-expect-error: another kind of handle
agent.follow(world.obstacle.create());
// @ts-expect-error: an answer whose status was not checked
console.log(world.query.create().path([0, 0], [1, 1]).points);
