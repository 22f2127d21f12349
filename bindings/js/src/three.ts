// Helpers for three.js, whose axes are a world's default ones.
import {
    BufferAttribute,
    BufferGeometry,
    Color,
    DoubleSide,
    Group,
    type InstancedMesh,
    LineBasicMaterial,
    LineSegments,
    Matrix4,
    Mesh,
    MeshBasicMaterial,
    type Object3D,
    SRGBColorSpace,
    Vector3,
} from "three";

import {type Columns, Draw, type Pose, type VehiclePose, type World} from "./index.js";

/** Triangles in world space, as `world.level.setTriangles` and `world.part.create` take them. */
export interface Triangles {
    points: Float64Array;
    indices: Uint32Array;
}

interface Placement {
    mesh: Mesh;
    matrix: Matrix4;
    /** Of the corners that it draws, among its indices or else its vertices. */
    first: number;
    count: number;
}

function matricesOf(mesh: Mesh): Matrix4[] {
    if (!("isInstancedMesh" in mesh)) return [mesh.matrixWorld];
    const instanced = mesh as InstancedMesh;
    return Array.from({length: instanced.count}, (_, i) => {
        const matrix = new Matrix4();
        instanced.getMatrixAt(i, matrix);
        return matrix.premultiply(mesh.matrixWorld);
    });
}

function* placementsIn(object: Object3D, includes: (object: Object3D) => boolean): Generator<Placement> {
    if (object instanceof DebugView || !includes(object)) return;
    if ("isBatchedMesh" in object) throw new TypeError("a BatchedMesh cannot be a level; give its source meshes");
    const mesh = object as Mesh;
    if ("isMesh" in object && mesh.geometry.hasAttribute("position")) {
        const {index, attributes, drawRange} = mesh.geometry;
        const corners = Math.min(drawRange.count, (index ?? attributes.position).count - drawRange.start);
        const count = Math.max(0, corners - (corners % 3));
        for (const matrix of matricesOf(mesh)) yield {mesh, matrix, first: drawRange.start, count};
    }
    for (const child of object.children) yield* placementsIn(child, includes);
}

/**
 * The triangles of every mesh under an object, instances and invisible meshes too. An object for which `includes`
 * returns false is left out, with its children.
 */
export function trianglesOf(root: Object3D, includes: (object: Object3D) => boolean = () => true): Triangles {
    root.updateWorldMatrix(true, true);
    const placements = [...placementsIn(root, includes)];
    const vertexCount = ({mesh}: Placement) => mesh.geometry.attributes.position.count;
    const points = new Float64Array(3 * placements.reduce((sum, each) => sum + vertexCount(each), 0));
    const indices = new Uint32Array(placements.reduce((sum, each) => sum + each.count, 0));
    const vertex = new Vector3();
    let base = 0;
    let written = 0;
    for (const placement of placements) {
        const {mesh, matrix, first, count} = placement;
        for (let i = 0; i < vertexCount(placement); i++) {
            mesh.getVertexPosition(i, vertex).applyMatrix4(matrix).toArray(points, 3 * (base + i));
        }
        const isMirrored = matrix.determinant() < 0; // its floors would face down
        for (let i = 0; i < count; i++) {
            const corner = first + (isMirrored ? count - 1 - i : i);
            indices[written++] = base + (mesh.geometry.index?.getX(corner) ?? corner);
        }
        base += vertexCount(placement);
    }
    return {points, indices};
}

/** Makes the meshes under an object the world's level. Call `world.bake` next. */
export function setLevel(world: World, root: Object3D, includes?: (object: Object3D) => boolean): void {
    const {points, indices} = trianglesOf(root, includes);
    world.level.setTriangles(points, indices);
}

/** Puts each instance of a mesh at a pose. The model stands on its origin and faces +Z, as in glTF. */
export function setInstances(mesh: InstancedMesh, poses: Columns<Pose> | Columns<VehiclePose>): void {
    const room = mesh.instanceMatrix.count;
    if (poses.count > room) throw new RangeError(`there are ${poses.count} poses, but the mesh has ${room} instances`);
    const [forward, side, up] = [new Vector3(), new Vector3(), new Vector3()];
    const [matrix, tilt] = [new Matrix4(), new Matrix4()];
    for (let i = 0; i < poses.count; i++) {
        forward.fromArray(poses.facing, 3 * i);
        matrix.makeBasis(side.crossVectors(up.copy(mesh.up), forward), up, forward);
        if ("pitch" in poses) {
            matrix.multiply(tilt.makeRotationX(-poses.pitch[i])).multiply(tilt.makeRotationZ(poses.roll[i]));
        }
        mesh.setMatrixAt(i, matrix.setPosition(forward.fromArray(poses.position, 3 * i)));
    }
    mesh.count = poses.count;
    mesh.instanceMatrix.needsUpdate = true;
    mesh.boundingSphere = mesh.boundingBox = null; // three.js would go on culling and picking by the old ones
}

/** Fills a geometry with lines or triangles, given the points of their first corners, their second, and so on. */
function fill(geometry: BufferGeometry, corners: Float64Array[], colours: Float64Array): void {
    const count = corners.length * colours.length;
    if (!geometry.hasAttribute("position") || geometry.attributes.position.count < count) {
        geometry.dispose(); // a buffer on the GPU cannot grow
        geometry.setAttribute("position", new BufferAttribute(new Float32Array(2 * 3 * count), 3));
        geometry.setAttribute("color", new BufferAttribute(new Float32Array(2 * 4 * count), 4));
    }
    const {position, color} = geometry.attributes;
    const colour = new Color();
    colours.forEach((rgba, i) => {
        colour.setHex(rgba >>> 8, SRGBColorSpace);
        corners.forEach((points, corner) => {
            const vertex = i * corners.length + corner;
            position.setXYZ(vertex, points[3 * i], points[3 * i + 1], points[3 * i + 2]);
            color.setXYZW(vertex, colour.r, colour.g, colour.b, (rgba & 0xff) / 0xff);
        });
    });
    position.needsUpdate = color.needsUpdate = true;
    geometry.setDrawRange(0, count);
}

const SEE_THROUGH = {vertexColors: true, transparent: true, depthWrite: false, toneMapped: false};
const LIFT = 0.03; // so that it is not hidden in the ground

/** The world's debug drawing. Add it to a scene, and call `update` when the world has changed. */
export class DebugView extends Group {
    readonly lines = new LineSegments(new BufferGeometry(), new LineBasicMaterial(SEE_THROUGH));
    readonly triangles = new Mesh(new BufferGeometry(), new MeshBasicMaterial({...SEE_THROUGH, side: DoubleSide}));

    /** `drawn` combines values of `Draw` with `|`. `navmesh` is an index in `world.navmesh.list()`. */
    constructor(
        public world: World,
        public drawn: number = Draw.navmesh | Draw.agents | Draw.paths,
        public navmesh = 0,
    ) {
        super();
        for (const part of [this.triangles, this.lines]) {
            part.frustumCulled = false;
            part.raycast = () => undefined;
            this.add(part);
        }
        this.position.addScaledVector(this.up, LIFT);
    }

    update(): this {
        const {lines, triangles} = this.world.draw(this.drawn, this.navmesh);
        fill(this.lines.geometry, [lines.a, lines.b], lines.colour);
        fill(this.triangles.geometry, [triangles.a, triangles.b, triangles.c], triangles.colour);
        return this;
    }

    /** Frees what it holds on the GPU. */
    override dispose(): void {
        super.dispose?.(); // older releases of three.js have none
        for (const part of [this.lines, this.triangles]) {
            part.geometry.dispose();
            part.material.dispose();
        }
    }
}
