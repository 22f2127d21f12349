// The levels and trips that every library gets.
const WALL_HEIGHT = 3;

/** A floor with boxes on it, as triangles. A box is [x, z, length along X, length along Z]. */
function level(side, boxes) {
    const positions = [];
    const indices = [];
    const addQuad = (...corners) => {
        const first = positions.length / 3;
        positions.push(...corners.flat());
        indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => first + corner));
    };
    const outline = (x, z, length, width) => [[x, z], [x, z + width], [x + length, z + width], [x + length, z]];
    addQuad(...outline(0, 0, side, side).map(([x, z]) => [x, 0, z]));
    for (const box of boxes) {
        const corners = outline(...box);
        addQuad(...corners.map(([x, z]) => [x, WALL_HEIGHT, z]));
        corners.forEach(([x, z], i) => {
            const [nextX, nextZ] = corners[(i + 1) % 4];
            addQuad([x, 0, z], [nextX, 0, nextZ], [nextX, WALL_HEIGHT, nextZ], [x, WALL_HEIGHT, z]);
        });
    }
    const isOpen = (x, z) => !boxes.some(([left, top, length, width]) => {
        return x > left - 1 && x < left + length + 1 && z > top - 1 && z < top + width + 1;
    });
    return {side, positions: new Float32Array(positions), indices: new Uint32Array(indices), isOpen};
}

function grid(side, spacing, place) {
    const boxes = [];
    for (let x = 0; x < side; x += spacing) for (let z = 0; z < side; z += spacing) boxes.push(...place(x, z));
    return boxes;
}

export const pillars = level(200, grid(200, 14, (x, z) => (x < 190 && z < 190 ? [[x + 6, z + 6, 2, 2]] : [])));

/** Rooms of 20 m, each with a pillar, and a door of 4 m in each wall. */
export const rooms = level(100, grid(100, 20, (x, z) => [
    [x + 9, z + 9, 2, 2],
    ...(z > 0 ? [[x, z, 8, 1], [x + 12, z, 8, 1]] : []),
    ...(x > 0 ? [[x, z, 1, 8], [x, z + 12, 1, 8]] : []),
]));

/** Trips of 50 to 100 m, whose starts are apart. They are the same each time. */
export function drawTrips({side, isOpen}, count) {
    const places = side / 1.25 - 2; // along each side
    let state = 1;
    const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
    const drawPlace = () => {
        for (;;) {
            const [x, z] = [1.5 + 1.25 * below(places), 1.5 + 1.25 * below(places)];
            if (isOpen(x, z)) return {x, y: 0, z};
        }
    };
    const trips = new Map();
    while (trips.size < count) {
        const [start, goal] = [drawPlace(), drawPlace()];
        const metres = Math.hypot(goal.x - start.x, goal.z - start.z);
        if (metres >= 50 && metres <= 100) trips.set(`${start.x} ${start.z}`, {start, goal});
    }
    return [...trips.values()];
}
