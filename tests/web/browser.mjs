// Headless Chromium, driven through its DevTools pipe: messages are JSON, each ended by a zero byte.
import assert from "node:assert/strict";
import {spawn} from "node:child_process";
import {once} from "node:events";
import {mkdtempSync, rmSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {setTimeout as pause} from "node:timers/promises";

const PATIENCE = 120_000; // milliseconds
const FLAGS = [
    "--headless", "--remote-debugging-pipe", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic",
    "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // it will not start as root otherwise
];

export class Browser {
    /** @type {string[]} what the page threw, and what it or its WebGL complained of */
    problems = [];
    #profile = mkdtempSync(join(tmpdir(), "navfolk-browser-"));
    #child = spawn(process.env.CHROMIUM ?? "chromium", [...FLAGS, `--user-data-dir=${this.#profile}`],
                   {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});
    #waiting = new Map();
    #lastId = 0;
    #session;

    constructor() {
        let unread = "";
        this.#child.stdio[4].setEncoding("utf8").on("data", (text) => {
            const messages = (unread + text).split("\0");
            unread = messages.pop();
            for (const message of messages) this.#receive(JSON.parse(message));
        });
    }

    #receive({id, result, error, method, params}) {
        const answer = this.#waiting.get(id);
        if (answer && error) answer.reject(new Error(error.message));
        if (answer && !error) answer.resolve(result);
        if (method === "Runtime.exceptionThrown") this.problems.push(JSON.stringify(params.exceptionDetails));
        if (method === "Runtime.consoleAPICalled" && params.type !== "log") this.problems.push(params.args[0]?.value);
        const logged = method === "Log.entryAdded" ? params.entry.text : "";
        if (/INVALID|error/i.test(logged)) this.problems.push(logged);
    }

    send(method, params = {}) {
        const id = ++this.#lastId;
        this.#child.stdio[3].write(JSON.stringify({id, method, params, sessionId: this.#session}) + "\0");
        return new Promise((resolve, reject) => this.#waiting.set(id, {resolve, reject}));
    }

    /** @param {string} [prelude] a script to run before the page's own */
    async open(url, width, height, prelude = "") {
        const {targetId} = await this.send("Target.createTarget", {url: "about:blank"});
        this.#session = (await this.send("Target.attachToTarget", {targetId, flatten: true})).sessionId;
        await this.send("Runtime.enable");
        await this.send("Log.enable");
        await this.send("Page.enable");
        await this.send("Page.addScriptToEvaluateOnNewDocument", {source: prelude});
        await this.resize(width, height);
        await this.send("Page.navigate", {url});
    }

    resize(width, height, screen = {}) {
        const metrics = {width, height, deviceScaleFactor: 1, mobile: false, ...screen};
        return this.send("Emulation.setDeviceMetricsOverride", metrics);
    }

    async evaluate(expression) {
        const {result} = await this.send("Runtime.evaluate", {expression, returnByValue: true, awaitPromise: true});
        return result.value;
    }

    /** Waits until an expression's value passes a check, and returns it. */
    async until(expression, holds) {
        for (const began = Date.now(); ; await pause(30)) {
            const value = await this.evaluate(expression).catch(() => undefined); // the page may be loading
            if (value !== undefined && holds(value)) return value;
            assert.deepEqual(this.problems, []);
            assert.ok(Date.now() - began < PATIENCE, `waited in vain for ${holds}\n${value}`);
        }
    }

    async frames(count) {
        for (let frame = 0; frame < count; frame++) await this.evaluate("new Promise(requestAnimationFrame)");
    }

    mouse(type, x, y, details = {}) {
        return this.send("Input.dispatchMouseEvent", {type, x, y, ...details});
    }

    async click(x, y) {
        await this.mouse("mouseMoved", x, y);
        for (const type of ["mousePressed", "mouseReleased"]) {
            await this.mouse(type, x, y, {button: "left", clickCount: 1});
        }
    }

    /** @param {"keyDown" | "keyUp"} type @param {{code: string}} key as Input.dispatchKeyEvent takes it */
    key(type, key) {
        return this.send("Input.dispatchKeyEvent", {type, ...key});
    }

    async type(key) {
        await this.key("keyDown", key);
        await this.key("keyUp", key);
    }

    async screenshot() {
        return Buffer.from((await this.send("Page.captureScreenshot")).data, "base64");
    }

    async close() {
        this.#session = undefined;
        this.send("Browser.close");
        await once(this.#child, "close");
        rmSync(this.#profile, {recursive: true, force: true, maxRetries: 5});
    }
}
