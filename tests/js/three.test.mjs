import assert from "node:assert/strict";
import test from "node:test";

import {createWorld, Draw} from "navfolk";
import {DebugView, setInstances, setLevel, trianglesOf} from "navfolk/three";
import {BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, PlaneGeometry, Vector3} from "three";

import {createYard} from "./yard.mjs";

const floor = () => new PlaneGeometry(10, 10).rotateX(-Math.PI / 2);

function placed(mesh, i, point) {
    const matrix = new Matrix4();
    mesh.getMatrixAt(i, matrix);
    return new Vector3(...point).applyMatrix4(matrix);
}

test("a level has nested, mirrored, unindexed and instanced meshes, and no others", async (t) => {
    const world = await createWorld();
    t.after(() => world.destroy());
    const [mirrored, unindexed, cloud] = [floor(), floor().toNonIndexed(), floor()].map((each) => new Mesh(each));
    mirrored.scale.x = -1;
    unindexed.position.x = 20;
    const tiles = new InstancedMesh(floor(), undefined, 2);
    for (const i of [0, 1]) tiles.setMatrixAt(i, new Matrix4().makeTranslation(40 + 20 * i, 0, 0));
    const root = new Group().add(mirrored, unindexed, tiles, cloud.translateY(9), new Mesh(), new DebugView(world));
    new Group().translateY(5).add(root);

    setLevel(world, root, (object) => object !== cloud);
    world.bake();
    assert.equal(world.navmesh.list()[0].islands, 4);
    for (const x of [0, 20, 40, 60]) assert.equal(world.query.create().height([x, 0]).ground.y, 5);
    assert.equal(world.part.create(trianglesOf(cloud)).getInfo().low.y, 14);
});

test("instances stand at their poses, and face +Z along them", async (t) => {
    const world = await createYard(t);
    const agents = [2, 5].map((x) => world.agent.create({position: [x, 3], facing: [1, 0]}));
    const mesh = new InstancedMesh(new BoxGeometry(), undefined, 3);
    setInstances(mesh, world.agent.getPoses(agents));
    assert.equal(mesh.count, 2);
    assert.deepEqual(placed(mesh, 1, [0, 2, 1]).toArray(), [6, 2, 3]);
    assert.throws(() => setInstances(mesh, world.agent.getPoses([...agents, ...agents])), /4 poses/);

    setInstances(mesh, {count: 1, position: [0, 0, 0], facing: [0, 0, 1], pitch: [0.1], roll: [0.1]});
    assert.ok(placed(mesh, 0, [0, 0, 1]).y > 0, "its nose is up");
    assert.ok(placed(mesh, 0, [-1, 0, 0]).y < 0, "its right side is down");
});

test("a debug view grows and shrinks with the drawing", async (t) => {
    const world = await createYard(t);
    const view = new DebugView(world);
    for (const drawn of [0, Draw.all, Draw.level]) {
        view.drawn = drawn;
        const {drawRange, attributes} = view.update().lines.geometry;
        const {count, b} = world.draw(drawn).lines;
        assert.equal(drawRange.count, 2 * count);
        if (count > 0) assert.equal(attributes.position.getX(2 * count - 1), Math.fround(b.at(-3)));
    }
    view.dispose();
});
