// Opens what `make web` built, clicks into each game and checks that it plays.
import assert from "node:assert/strict";
import {writeFileSync} from "node:fs";
import test from "node:test";
import {setTimeout as pause} from "node:timers/promises";

import {Browser} from "./browser.mjs";

const BUILD = new URL("../../build/web/", import.meta.url);
const PATIENCE = 120_000; // milliseconds
const ESCAPE = 27;
const GAMES = {
    priests: "Priests and Devils", patrol: "Patrol", guardian: "Guardian", war: "Cardboard War", city: "City",
};

const browser = new Browser();

// Waits until the playground's report passes a check, and returns it.
async function reportWhen(holds) {
    for (const began = Date.now(); ; await pause(30)) {
        const text = await browser.evaluate("window.navfolkReport?.() ?? ''");
        const report = Object.fromEntries((text ?? "").split("\n").map((line) => line.split("\t")));
        if (holds(report)) return report;
        assert.deepEqual(browser.problems, []);
        assert.ok(Date.now() - began < PATIENCE, `waited in vain for ${holds}\n${text}`);
    }
}

// Each action is a press and a release. This returns the report of the frame that has taken both.
async function act(action) {
    const before = Number((await reportWhen((report) => report.inputs)).inputs);
    await action();
    return reportWhen((report) => report.inputs >= before + 2);
}

async function click(name) {
    const [x, y] = (await reportWhen((report) => report[name]))[name].split(" ").map(Number);
    return act(() => browser.click(x, y));
}

function press(code) {
    return act(async () => {
        await browser.key("keyDown", code);
        await browser.key("keyUp", code);
    });
}

async function playAndLeave(page, title) {
    let report = await click(`button ${title}`);
    if (report.page === "menu") report = await click("button Start Game");
    assert.equal(report.page, page);
    await reportWhen((later) => later.time > 0.5);
    const paused = await click("button Pause");
    const stepped = await press(190); // the full stop
    assert.equal(Number(stepped.steps), Number(paused.steps) + 1);

    const picture = await browser.screenshot();
    writeFileSync(new URL(`${page}.png`, BUILD), picture);
    assert.ok(picture.length > 40_000, "a picture that packs so small is blank");
    assert.equal((await press(ESCAPE)).page, "menu");
}

test("the playground plays in a browser", async (t) => {
    t.after(() => browser.close());
    await browser.open(new URL("site/index.html", BUILD).href, 800, 600);
    await reportWhen((report) => report.page === "menu" && report.frame > 1);
    for (const [page, title] of Object.entries(GAMES)) await t.test(title, () => playAndLeave(page, title));

    await t.test("it fills a window of another size", async () => {
        await press("1".charCodeAt(0));
        await browser.resize(1000, 500);
        await reportWhen((report) => report["button Pause"]?.split(" ")[0] > 900);
        assert.equal((await click("button Pause")).paused, "1");
    });
    assert.deepEqual(browser.problems, []);
});
