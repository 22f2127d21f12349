// The playground that `make web` built, in a browser, as seen through its report.
import {Browser} from "./browser.mjs";

export const BUILD = new URL("../../build/web/", import.meta.url);

const parse = (text) => Object.fromEntries(text.split("\n").map((line) => line.split("\t")));

export class Playground extends Browser {
    async start(page, width, height, prelude) {
        await this.open(new URL(`site/index.html${page}`, BUILD).href, width, height, prelude);
        return this.reportWhen((report) => report.frame > 1);
    }

    /** Waits until the report passes a check, and returns it. */
    async reportWhen(holds) {
        const passes = Object.assign((text) => holds(parse(text)), {toString: () => String(holds)});
        return parse(await this.until("window.navfolkReport?.()", passes));
    }

    /** Returns the report of the frame that has taken an action's presses, releases and turns of the wheel. */
    async act(inputs, action) {
        const before = Number((await this.reportWhen((report) => report.inputs)).inputs);
        await action();
        return this.reportWhen((report) => report.inputs >= before + inputs);
    }

    async spot(name) {
        return (await this.reportWhen((report) => report[name]))[name].split(" ").map(Number);
    }

    async clickOn(name) {
        const [x, y] = await this.spot(name);
        return this.act(2, () => this.click(x, y));
    }

    /** @param {string} code as KeyboardEvent.code */
    press(code) {
        return this.act(2, () => this.type({code}));
    }
}
