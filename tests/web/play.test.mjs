// Clicks into each game and checks that it plays.
import assert from "node:assert/strict";
import {writeFileSync} from "node:fs";
import test from "node:test";

import {BUILD, Playground} from "./playground.mjs";

const GAMES = {
    priests: "Priests and Devils", patrol: "Patrol", guardian: "Guardian", war: "Cardboard War", city: "City",
};

const browser = new Playground();

async function playAndLeave(page, title) {
    let report = await browser.clickOn(`button ${title}`);
    if (report.page === "menu") report = await browser.clickOn("button Start Game");
    assert.equal(report.page, page);
    await browser.reportWhen((later) => later.time > 0.5);
    const paused = await browser.clickOn("button Pause");
    const stepped = await browser.press("Period");
    assert.equal(Number(stepped.steps), Number(paused.steps) + 1);

    const picture = await browser.screenshot();
    writeFileSync(new URL(`${page}.png`, BUILD), picture);
    assert.ok(picture.length > 40_000, "a picture that packs so small is blank");
    assert.equal((await browser.press("Escape")).page, "menu");
}

test("the playground plays in a browser", async (t) => {
    t.after(() => browser.close());
    assert.equal((await browser.start("", 640, 480)).page, "menu");
    for (const [page, title] of Object.entries(GAMES)) await t.test(title, () => playAndLeave(page, title));
    assert.deepEqual(browser.problems, []);
});
