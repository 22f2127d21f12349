// Starts the playground, runs its frames, and keeps the address on its page.
// These are plain scripts, since a browser loads no modules from a file.
/* global createPlayground, listenToKeys, listenToPointers */
"use strict";

const canvas = document.querySelector("canvas");
const message = document.querySelector("p");

function say(text) {
    message.textContent = text;
    message.hidden = false;
    canvas.hidden = true;
}

function isDrawnByTheProcessor() {
    const gl = canvas.getContext("webgl2");
    const names = gl.getExtension("WEBGL_debug_renderer_info");
    return /SwiftShader|llvmpipe|Basic Render/.test(names ? gl.getParameter(names.UNMASKED_RENDERER_WEBGL) : "");
}

function fitCanvas() {
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    return [width, height];
}

/** Opens the page that the address names, now and on Back and Forward. Returns what to call after each frame. */
function followAddress(playground) {
    const pageName = () => playground.ccall("web_page_name", "string");
    const addressOf = (name) => (name ? `#${name}` : location.pathname + location.search);
    let shown;
    function openAddress() {
        playground.ccall("web_open", null, ["string"], [location.hash.slice(1, 100)]);
        shown = pageName();
        history.replaceState(null, "", addressOf(shown));
    }
    addEventListener("popstate", openAddress);
    openAddress();
    return () => {
        if (pageName() !== shown) history.pushState(null, "", addressOf((shown = pageName())));
    };
}

function start(playground) {
    const settings = {majorVersion: 2, alpha: false, antialias: false};
    const context = playground.GL.createContext(canvas, settings);
    if (!context) return say("The playground needs WebGL 2, which this browser does not offer.");
    playground.GL.makeContextCurrent(context);
    playground._web_start(...fitCanvas(), isDrawnByTheProcessor());
    message.hidden = true;
    window.navfolkReport = () => playground.ccall("web_report", "string");
    canvas.addEventListener("webglcontextlost", () => say("The graphics were reset. Reload the page to go on."));
    listenToKeys(playground);
    listenToPointers(playground, canvas);
    const updateAddress = followAddress(playground);
    let last;
    requestAnimationFrame(function frame(now) {
        playground._web_frame(...fitCanvas(), (now - (last ?? now)) / 1000);
        last = now;
        updateAddress();
        requestAnimationFrame(frame);
    });
}

createPlayground().then(start).catch((error) => say(`The playground could not start: ${error}`));
