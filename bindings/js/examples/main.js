// Runs the example that the address names, and shows its source beside it.
const NAMES = ["walk", "bake", "crowd", "brain", "door", "rollback", "traffic", "worker"];
const examples = import.meta.glob("./src/*.js");
const sources = import.meta.glob("./src/*.js", {query: "?raw", import: "default"});

const chosen = NAMES.find((name) => location.search === `?${name}`) ?? NAMES[0];
for (const name of NAMES) {
    const link = Object.assign(document.createElement("a"), {href: `?${name}`, textContent: name});
    if (name === chosen) link.ariaCurrent = "page";
    document.querySelector("nav").append(link);
}
document.querySelector("pre").textContent = await sources[`./src/${chosen}.js`]();
examples[`./src/${chosen}.js`]();
