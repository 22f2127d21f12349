// Each library behind one interface: `bake` gives a navmesh, with `path` and `crowd`.
import {DEFAULT_QUERY_FILTER, createFindNearestPolyResult, findNearestPoly, findPath} from "navcat";
import {crowd as navcatCrowd, generateSoloNavMesh as generateForNavcat} from "navcat/blocks";
import {Crowd, init, NavMeshQuery} from "recast-navigation";
import {generateSoloNavMesh} from "recast-navigation/generators";

import {createWorld} from "../../build/npm/dist/index.js";

export const STEP_RATE = 30;
const [RADIUS, HEIGHT, SPEED, ACCELERATION] = [0.5, 1.8, 1.5, 8];
const [CELL, CELL_HEIGHT] = [0.25, 0.2]; // half the radius, the coarsest that Recast's docs advise
const NEIGHBOUR_RANGE = 2.5; // recast-navigation's default

await init();

const navfolk = {
    name: "navfolk",
    entry: 'export {createWorld} from "../../build/npm/dist/index.js";',
    async bake({positions, indices}) {
        const world = await createWorld({stepRate: STEP_RATE});
        world.level.setTriangles(positions, indices);
        world.bake({radius: RADIUS, height: HEIGHT});
        const query = world.query.create();
        return {
            path: ({start, goal}) => query.path(start, goal).points,
            crowd(trips) {
                const agents = trips.map(({start}) => world.agent.create({position: start, speed: SPEED}));
                trips.forEach(({goal}, i) => agents[i].goTo(goal));
                return {step: () => world.step(), velocities: () => agents.map((each) => each.getPose().velocity)};
            },
        };
    },
};

// Of RecastDemo's crowd tool: its lowest quality of avoidance, and its defaults, which navfolk-bench uses.
const LOW = {sampling: {velBias: 0.5, adaptiveDivs: 5, adaptiveRings: 2, adaptiveDepth: 1}};
const DEMO = {
    sampling: {velBias: 0.5, adaptiveDivs: 7, adaptiveRings: 3, adaptiveDepth: 3},
    agent: {collisionQueryRange: 12 * RADIUS, pathOptimizationRange: 30 * RADIUS, updateFlags: 1 | 2 | 8 | 16},
};

function recast(name, {sampling, agent} = {}) {
    return {
        name,
        entry: `export {Crowd, init, NavMeshQuery} from "recast-navigation";
                export {generateSoloNavMesh} from "recast-navigation/generators";`,
        bake({positions, indices}) {
            const {navMesh} = generateSoloNavMesh(positions, indices, {
                cs: CELL, ch: CELL_HEIGHT, walkableRadius: RADIUS / CELL, walkableHeight: HEIGHT / CELL_HEIGHT,
                walkableClimb: 2, walkableSlopeAngle: 45, maxEdgeLen: 12 / CELL,
            });
            const query = new NavMeshQuery(navMesh);
            return {
                path: ({start, goal}) => query.computePath(start, goal).path,
                crowd(trips) {
                    const crowd = new Crowd(navMesh, {maxAgents: trips.length, maxAgentRadius: RADIUS});
                    const avoidance = Object.assign(crowd.raw.getObstacleAvoidanceParams(0), sampling);
                    crowd.raw.setObstacleAvoidanceParams(0, avoidance);
                    const walker = {radius: RADIUS, height: HEIGHT, maxSpeed: SPEED, maxAcceleration: ACCELERATION};
                    const agents = trips.map(({start}) => crowd.addAgent(start, {...walker, ...agent}));
                    trips.forEach(({goal}, i) => agents[i].requestMoveTarget(goal));
                    const velocities = () => agents.map((each) => each.velocity());
                    return {step: () => crowd.update(1 / STEP_RATE), velocities};
                },
            };
        },
    };
}

const toArray = ({x, y, z}) => [x, y, z];
const toPoint = ([x, y, z]) => ({x, y, z});
const REACH = [1, 1, 1];

function navcatWalkers(navMesh, trips) {
    const {ANTICIPATE_TURNS, OBSTACLE_AVOIDANCE} = navcatCrowd.CrowdUpdateFlags;
    const crowd = navcatCrowd.create(RADIUS);
    for (const {start, goal} of trips) {
        const id = navcatCrowd.addAgent(crowd, navMesh, toArray(start), {
            radius: RADIUS, height: HEIGHT, maxSpeed: SPEED, maxAcceleration: ACCELERATION, separationWeight: 0,
            collisionQueryRange: NEIGHBOUR_RANGE, updateFlags: ANTICIPATE_TURNS | OBSTACLE_AVOIDANCE,
            queryFilter: DEFAULT_QUERY_FILTER,
        });
        const end = findNearestPoly(createFindNearestPolyResult(), navMesh, toArray(goal), REACH, DEFAULT_QUERY_FILTER);
        navcatCrowd.requestMoveTarget(crowd, id, end.nodeRef, end.position);
    }
    return {
        step: () => navcatCrowd.update(crowd, navMesh, 1 / STEP_RATE),
        velocities: () => Object.values(crowd.agents).map((each) => toPoint(each.velocity)),
    };
}

const navcat = {
    name: "navcat",
    entry: `export {findNearestPoly, findPath} from "navcat";
            export {crowd, generateSoloNavMesh} from "navcat/blocks";`,
    bake({positions, indices}) {
        const {navMesh} = generateForNavcat({positions, indices}, {
            cellSize: CELL, cellHeight: CELL_HEIGHT, walkableRadiusWorld: RADIUS, walkableRadiusVoxels: RADIUS / CELL,
            walkableClimbWorld: 0.4, walkableClimbVoxels: 2, walkableHeightWorld: HEIGHT,
            walkableHeightVoxels: HEIGHT / CELL_HEIGHT, walkableSlopeAngleDegrees: 45, borderSize: 0, minRegionArea: 8,
            mergeRegionArea: 20, maxSimplificationError: 1.3, maxEdgeLength: 12 / CELL, maxVerticesPerPoly: 6,
            detailSampleDistance: 6 * CELL, detailSampleMaxError: CELL_HEIGHT,
        });
        return {
            path({start, goal}) {
                const {path} = findPath(navMesh, toArray(start), toArray(goal), REACH, DEFAULT_QUERY_FILTER);
                return path.map((corner) => toPoint(corner.position));
            },
            crowd: (trips) => navcatWalkers(navMesh, trips),
        };
    },
};

export const libraries = [navfolk, recast("recast-navigation"), navcat];
export const crowdLibraries = [
    ...libraries,
    recast("recast-navigation, set as RecastDemo", DEMO),
    recast("recast-navigation, at low quality", LOW),
];
