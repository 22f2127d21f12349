// The mouse, and fingers, which act as one.
/* exported listenToPointers */
"use strict";

const [LEFT, RIGHT, MIDDLE] = [1, 2, 4]; // as bits of PointerEvent.buttons
const NOTCH = [100, 3, 1]; // of the wheel, in each WheelEvent.deltaMode: pixels, lines and pages
const PINCH_NOTCH = 14; // pixels. A trackpad's pinch comes as a wheel with Ctrl, in smaller amounts
const ZOOM_PER_NOTCH = 0.87; // as in draw/camera.c
const TAP_SLACK = 10; // CSS pixels that a finger may slip without dragging
const LONG_PRESS = 500; // milliseconds

class Mouse {
    #playground;
    #buttons = 0;

    constructor(playground) {
        this.#playground = playground;
    }

    moveTo({x, y}) {
        this.#playground._web_move(x * devicePixelRatio, y * devicePixelRatio);
    }

    /** Presses and releases buttons until just these are down. */
    hold(buttons) {
        [LEFT, RIGHT, MIDDLE].forEach((bit, button) => {
            if ((buttons ^ this.#buttons) & bit) this.#playground._web_button(button, (buttons & bit) !== 0);
        });
        this.#buttons = buttons;
    }

    turnWheel(notches) {
        this.#playground._web_wheel(notches);
    }
}

/**
 * One finger is the left button, or the right one if it first rests. Two pan and zoom. A finger presses nothing until
 * it moves or lifts, so the first of two does no harm.
 */
class Fingers {
    #mouse;
    #places = new Map();
    #undecided = null; // the event that put a lone finger down
    #gesture = null; // the middle and the spread of several, as they last were

    constructor(mouse) {
        this.#mouse = mouse;
    }

    #measure() {
        const [a, b] = this.#places.values();
        return {x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.max(1, Math.hypot(a.x - b.x, a.y - b.y))};
    }

    #decide({timeStamp}) {
        this.#mouse.hold(timeStamp - this.#undecided.timeStamp < LONG_PRESS ? LEFT : RIGHT);
        this.#undecided = null;
    }

    down(event) {
        this.#places.set(event.pointerId, event);
        const isAlone = this.#places.size === 1;
        this.#undecided = isAlone ? event : null;
        this.#gesture = isAlone ? null : this.#measure();
        this.#mouse.hold(0);
        this.#mouse.moveTo(this.#gesture ?? event);
        if (!isAlone) this.#mouse.hold(MIDDLE);
    }

    move(event) {
        if (!this.#places.has(event.pointerId)) return;
        this.#places.set(event.pointerId, event);
        if (this.#gesture) {
            const before = this.#gesture;
            this.#gesture = this.#measure();
            this.#mouse.moveTo(this.#gesture);
            this.#mouse.turnWheel(Math.log(before.spread / this.#gesture.spread) / Math.log(ZOOM_PER_NOTCH));
            return;
        }
        const start = this.#undecided;
        if (start && Math.hypot(event.x - start.x, event.y - start.y) < TAP_SLACK) return;
        if (start) this.#decide(event);
        this.#mouse.moveTo(event);
    }

    up(event) {
        if (this.#undecided && event.type === "pointerup") this.#decide(event);
        this.#places.delete(event.pointerId);
        this.#undecided = this.#gesture = null;
        this.#mouse.hold(0);
    }
}

function listenToPointers(playground, canvas) {
    const mouse = new Mouse(playground);
    const fingers = new Fingers(mouse);
    function listen(type, takeTouch) {
        canvas.addEventListener(type, (event) => {
            playground._web_use_touch(event.pointerType === "touch");
            if (event.pointerType === "touch") return takeTouch(event);
            if (type !== "pointercancel") mouse.moveTo(event);
            mouse.hold(event.buttons);
        });
    }
    listen("pointerdown", (event) => fingers.down(event));
    listen("pointermove", (event) => fingers.move(event));
    listen("pointerup", (event) => fingers.up(event));
    listen("pointercancel", (event) => fingers.up(event));

    // With the capture, a drag that ends outside the window is still seen to end.
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    addEventListener("blur", () => mouse.hold(0));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
        event.preventDefault();
        const isPinch = event.ctrlKey && event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
        mouse.turnWheel(-event.deltaY / (isPinch ? PINCH_NOTCH : NOTCH[event.deltaMode]));
    }, {passive: false});
}
