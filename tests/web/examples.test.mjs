// Clicks through the npm package's examples, which tests/matrix/npm.sh has built in the current folder.
import assert from "node:assert/strict";
import {mkdirSync, writeFileSync} from "node:fs";
import test from "node:test";

import {preview} from "../../bindings/js/node_modules/vite/dist/node/index.js";
import {Browser} from "./browser.mjs";

const PICTURES = new URL("../../build/npm-examples/", import.meta.url);

// For each, the clicks as shares of the canvas, and what the page must say after each.
const EXAMPLES = {
    walk: [[0.5, 0.5, /It has arrived/], [0.5, 0.02, /no path: off_mesh/]],
    bake: [[0.5, 0.45, /arrived, 2 m up/], [0.25, 0.5, /arrived, 0 m up/]],
    crowd: [[0.7, 0.5, /They are walking, with \d\d m/]],
    brain: [[0.5, 0.5, /now "chase"/]],
    door: [[0.5, 0.5, /The way across is 17\.\d m/], [0.5, 0.5, /No way/]],
    rollback: [[0.5, 0.5, /\d+ steps replayed to the same hash/]],
    traffic: [[0.7, 0.51, /on its way|is here/]],
    worker: [[0.5, 0.5, /Baked \d+ polygons/]],
};

const browser = new Browser();

function textWhen(pattern) {
    return browser.until("document.querySelector('output')?.textContent ?? ''", (text) => pattern.test(text));
}

async function clickOn(selector, across, down) {
    const element = `document.querySelector('${selector}')`;
    const {x, y, width, height} = await browser.evaluate(`${element}.getBoundingClientRect().toJSON()`);
    await browser.click(x + across * width, y + down * height);
}

async function tryOut(name, clicks) {
    await browser.evaluate("document.querySelector('output').textContent = ''");
    await clickOn(`a[href="?${name}"]`, 0.5, 0.5);
    await textWhen(/^Click/);
    await browser.frames(2);
    for (const [across, down, answer] of clicks) {
        await clickOn("canvas", across, down);
        await textWhen(answer);
    }
    writeFileSync(new URL(`${name}.png`, PICTURES), await browser.screenshot());
}

test("the npm package's examples answer clicks", async (t) => {
    const server = await preview({preview: {host: "127.0.0.1", port: 0}});
    t.after(() => Promise.all([browser.close(), server.close()]));
    mkdirSync(PICTURES, {recursive: true});
    await browser.open(`${server.resolvedUrls.local[0]}?door`, 900, 480);
    await textWhen(/^Click/);
    for (const [name, clicks] of Object.entries(EXAMPLES)) await t.test(name, () => tryOut(name, clicks));
    assert.deepEqual(browser.problems, []);
});
