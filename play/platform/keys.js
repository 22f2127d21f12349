// The keyboard. Keys go by their places, so W A S D lie together on any layout.
/* exported listenToKeys */
"use strict";

// The values of base/input.h, by KeyboardEvent.code. Letters and digits are their capitals.
const KEYS = {
    Space: 32, Comma: 44, Minus: 45, NumpadSubtract: 45, Period: 46, Equal: 61, NumpadAdd: 61,
    Escape: 256, Enter: 257, NumpadEnter: 257, ArrowRight: 262, ArrowLeft: 263, ArrowDown: 264, ArrowUp: 265,
    PageUp: 266, PageDown: 267, Home: 268, ShiftLeft: 340, ShiftRight: 340,
};

function keyAt(code) {
    return KEYS[code] ?? /^(?:Key|Digit|Numpad)(.)$/.exec(code)?.[1].charCodeAt(0);
}

/** Where the browser tells the layout, hints show what is printed on each key. Digits keep their names. */
async function labelKeys(playground) {
    const layout = await navigator.keyboard?.getLayoutMap().catch(() => null); // a frame in a page may not ask
    for (const [code, label] of layout ?? []) {
        if (/^(Key.|Comma|Period|Minus)$/.test(code) && /^[!-~]$/.test(label)) {
            playground._web_label_key(keyAt(code), label.toUpperCase().charCodeAt(0));
        }
    }
}

function listenToKeys(playground) {
    const held = new Set();
    const release = (code) => held.delete(code) && playground._web_key(keyAt(code), false, false);
    const releaseAll = () => held.forEach(release);
    addEventListener("keydown", (event) => {
        if (event.metaKey) releaseAll(); // macOS reports no releases while Command is down
        if (event.ctrlKey || event.metaKey || event.altKey || !keyAt(event.code)) return;
        event.preventDefault();
        playground._web_key(keyAt(event.code), true, held.has(event.code));
        held.add(event.code);
    });
    addEventListener("keyup", (event) => release(event.code));
    addEventListener("blur", releaseAll);
    labelKeys(playground);
}
