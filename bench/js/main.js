// The npm package beside recast-navigation and navcat. They take turns, so that a busy machine slows them alike.
import {fileURLToPath} from "node:url";
import {gzipSync} from "node:zlib";

import {build} from "esbuild";

import {drawTrips, pillars, rooms} from "./levels.js";
import {crowdLibraries, libraries, STEP_RATE} from "./libraries.js";

const [WARM_UP_SECONDS, TIMED_SECONDS] = [6, 4];
const [PATHS, ROUNDS] = [1000, 5];

async function cpuMilliseconds(work) {
    const before = process.cpuUsage();
    await work();
    const {user, system} = process.cpuUsage(before);
    return (user + system) / 1000;
}

const mean = (numbers) => numbers.reduce((sum, each) => sum + each, 0) / numbers.length;

function printTable(heading, rows) {
    const cells = (row) => row.map((cell) => (typeof cell === "number" ? Number(cell.toPrecision(3)) : cell));
    console.log(`| ${heading.join(" | ")} |\n|---|${"--:|".repeat(heading.length - 1)}`);
    console.log(rows.map((row) => `| ${cells(row).join(" | ")} |\n`).join(""));
}

async function raceCrowds(title, level, count) {
    const trips = drawTrips(level, count);
    const crowds = [];
    for (const library of crowdLibraries) crowds.push((await library.bake(level)).crowd(trips));
    const times = crowds.map(() => 0);
    for (let second = -WARM_UP_SECONDS; second < TIMED_SECONDS; second++) {
        for (const [i, crowd] of crowds.entries()) {
            const spent = await cpuMilliseconds(() => Array.from({length: STEP_RATE}, crowd.step));
            if (second >= 0) times[i] += spent / (TIMED_SECONDS * STEP_RATE);
        }
    }
    printTable([title, "ms a step", "Times navfolk's", "Mean m/s"], crowds.map((crowd, i) => {
        const speed = mean(crowd.velocities().map(({x, z}) => Math.hypot(x, z)));
        return [crowdLibraries[i].name, times[i], times[i] / times[0], speed];
    }));
}

function lengthOf(points) {
    return points.slice(1).reduce((sum, {x, z}, i) => sum + Math.hypot(x - points[i].x, z - points[i].z), 0);
}

/** Of a minified bundle that bakes, finds paths and moves a crowd, with its WebAssembly. */
async function gzippedKilobytes({entry}) {
    const stdin = {contents: entry, resolveDir: fileURLToPath(new URL(".", import.meta.url))};
    const {outputFiles} = await build({stdin, bundle: true, minify: true, format: "esm", write: false});
    return gzipSync(outputFiles[0].contents, {level: 9}).length / 1000;
}

async function raceBakesAndPaths(level) {
    const trips = drawTrips(level, PATHS);
    const results = libraries.map(() => ({bake: Infinity, path: Infinity}));
    for (let round = 0; round < ROUNDS; round++) {
        for (const [i, best] of results.entries()) {
            let navmesh;
            const bake = async () => (navmesh = await libraries[i].bake(level));
            best.bake = Math.min(best.bake, await cpuMilliseconds(bake));
            best.path = Math.min(best.path, await cpuMilliseconds(() => (best.paths = trips.map(navmesh.path))));
        }
    }
    const sizes = await Promise.all(libraries.map(gzippedKilobytes));
    printTable(["In JavaScript", "ms to bake", "µs a path", "Mean length, m", "KB gzipped"], results.map((best, i) => {
        return [libraries[i].name, best.bake, (1000 * best.path) / PATHS, mean(best.paths.map(lengthOf)), sizes[i]];
    }));
}

await raceBakesAndPaths(rooms);
await raceCrowds("2,000 agents in rooms, in JavaScript", rooms, 2000);
await raceCrowds("10,000 agents among pillars, in JavaScript", pillars, 10_000);
