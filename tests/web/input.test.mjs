// The mouse, the keyboard, fingers, the window and the address, as a browser gives them.
import assert from "node:assert/strict";
import test from "node:test";

import {Playground} from "./playground.mjs";

const [WIDTH, HEIGHT] = [480, 360];
const [X, Y] = [240, 150]; // on the scene, clear of the panels
const [CTRL, META] = [2, 4];
const AZERTY = `navigator.keyboard.getLayoutMap = async () => new Map([["KeyW", "z"], ["Digit1", "&"]]);`;

const browser = new Playground();
const near = (value, wanted) => assert.ok(Math.abs(value / wanted - 1) < 0.02, `${value} is not about ${wanted}`);

async function goTo(page) {
    await browser.evaluate(`location.hash = "${page}"`);
    return browser.reportWhen((report) => report.page === page);
}

/** The report, once any input that is on its way has been taken. */
async function settled() {
    await browser.frames(3);
    return browser.reportWhen(() => true);
}

async function wheelZooms() {
    const turn = (deltaY) => browser.act(1, () => browser.mouse("mouseWheel", X, Y, {deltaX: 0, deltaY}));
    const start = await goTo("patrol");
    near((await turn(-100)).distance, 0.87 * start.distance);
    near((await turn(100)).distance, start.distance);
    near((await turn(-40)).distance, 0.87 ** 0.4 * start.distance);
}

async function dragEndsOutside() {
    const start = await goTo("sandbox");
    const ended = await browser.act(2, async () => {
        await browser.mouse("mouseMoved", X, Y);
        await browser.mouse("mousePressed", X, Y, {button: "left", buttons: 1});
        await browser.mouse("mouseMoved", WIDTH + 50, Y, {button: "left", buttons: 1});
        await browser.mouse("mouseReleased", WIDTH + 50, Y, {button: "left"});
    });
    assert.notEqual(ended.yaw, start.yaw);
    await browser.mouse("mouseMoved", X, Y);
    assert.equal((await settled()).yaw, ended.yaw);
}

async function keysGoByPlace() {
    const start = await goTo("patrol");
    assert.equal(start["hint Z"], "Walk");
    await browser.key("keyDown", {code: "KeyW", key: "z", windowsVirtualKeyCode: "Z".charCodeAt(0)});
    await browser.reportWhen((report) => report["hero z"] < start["hero z"] - 0.3);
    await browser.act(1, () => browser.evaluate("dispatchEvent(new Event('blur'))")); // it lets the key go
}

async function shortcutsAreTheBrowsers() {
    const start = await goTo("priests");
    await browser.evaluate("addEventListener('keydown', (event) => (window.wasPrevented ||= event.defaultPrevented))");
    for (const modifiers of [CTRL, META]) {
        for (const code of ["KeyS", "Minus"]) await browser.type({code, modifiers});
    }
    const after = await settled();
    assert.deepEqual([after.inputs, after.speed], [start.inputs, "1"]);
    assert.equal(await browser.evaluate("wasPrevented"), false);
    assert.equal((await browser.press("Minus")).speed, "0.5");
}

async function addressFollows() {
    const addressIs = (hash) => browser.until("location.hash", (shown) => shown === hash);
    await goTo("patrol");
    await browser.press("Escape");
    await addressIs("");
    await browser.press("Digit1");
    await addressIs("#priests");
    for (const page of ["menu", "patrol"]) {
        await browser.evaluate("history.back()");
        await browser.reportWhen((report) => report.page === page);
    }
    await browser.evaluate("location.hash = 'nowhere'");
    await browser.reportWhen((report) => report.page === "menu");
    await addressIs("");
}

/** Each step lists where the fingers are. The first comes that many seconds before the rest. */
function touch(inputs, steps, rest = 0.05) {
    const began = Date.now() / 1000 - rest;
    return browser.act(inputs, async () => {
        for (const [i, places] of [...steps, []].entries()) {
            const type = i === 0 ? "touchStart" : places.length > 0 ? "touchMove" : "touchEnd";
            const touchPoints = places.map(([x, y], id) => ({x, y, id}));
            await browser.send("Input.dispatchTouchEvent", {type, touchPoints, timestamp: began + (i ? rest : 0)});
        }
    });
}

async function fingersPlay() {
    await browser.send("Emulation.setTouchEmulationEnabled", {enabled: true, maxTouchPoints: 2});
    const start = await goTo("sandbox");
    const tapped = await touch(2, [[await browser.spot("button Pause")]]);
    assert.deepEqual([tapped.paused, tapped["hint Pinch"]], ["1", "Zoom"]);
    assert.match((await touch(2, [[[X, Y]]], 0.7)).notice, /Click a character first/, "a long press is a right click");
    assert.notEqual((await touch(2, [[[X, Y]], [[X + 60, Y]]])).yaw, start.yaw);

    await touch(2, [[await browser.spot("button Crate")]]);
    const pinched = await touch(4, [[[X - 50, Y], [X + 50, Y]], [[X - 30, Y], [X + 95, Y]]]);
    near(pinched.distance, start.distance / 1.25);
    assert.notEqual(pinched.target, start.target);
    assert.equal(pinched.obstacles, start.obstacles, "its first finger dropped no crate");
}

async function windowFillsTheScreen() {
    await goTo("priests");
    await browser.resize(500, 250, {screenWidth: 500, screenHeight: 250, deviceScaleFactor: 2});
    await browser.reportWhen((report) => report["button Pause"]?.split(" ")[0] > 900);
    const sides = "['width', 'height', 'clientWidth', 'clientHeight'].map((side) => canvas[side])";
    assert.deepEqual(await browser.evaluate(sides), [1000, 500, 500, 250]);
    const [x, y] = await browser.spot("button Pause");
    assert.equal((await browser.act(2, () => browser.click(x / 2, y / 2))).paused, "1");
}

test("the playground takes a browser's input", async (t) => {
    t.after(() => browser.close());
    assert.equal((await browser.start("#priests", WIDTH, HEIGHT, AZERTY)).page, "priests");
    await t.test("the wheel zooms in when it is turned away, by the distance that it moves", wheelZooms);
    await t.test("a drag that is released outside the window ends", dragEndsOutside);
    await t.test("keys go by their places, and hints by what is printed on them", keysGoByPlace);
    await t.test("keys with Ctrl or Command are left to the browser", shortcutsAreTheBrowsers);
    await t.test("the address follows the page, and the page the address", addressFollows);
    await t.test("fingers tap, drag, pinch and rest", fingersPlay);
    await t.test("a window as large as a dense screen is filled, pixel for pixel", windowFillsTheScreen);
    assert.deepEqual(browser.problems, []);
});
