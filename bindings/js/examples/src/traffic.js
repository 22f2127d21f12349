// Cars drive on roads that are given as centre lines.
import {createWorld, Draw} from "navfolk";
import {DebugView, setInstances} from "navfolk/three";
import {BoxGeometry} from "three";

import {instances, onClick, run, say, scene} from "../stage.js";

const world = await createWorld();
const across = [-60, 0, 60];
world.roads.set({
    roads: across.flatMap((at) => [{points: [[-60, at], [60, at]]}, {points: [[at, -60], [at, 60]]}]),
    junctions: [{position: [0, 0], control: "signals", green: 8}],
});
for (let i = 0; i < 20; i++) world.vehicle.create({type: "car"});
const taxi = world.vehicle.create({type: "car", placed: true, position: [30, 1.6], facing: [1, 0]});

const cars = instances(new BoxGeometry(1.8, 1.5, 4.5), 20, "#8ec5ff");
const taxis = instances(new BoxGeometry(1.8, 1.5, 4.5), 1, "#ffd23f");
const view = new DebugView(world, Draw.roads | Draw.signals);
scene.add(view);
say("Click beside a road to call the yellow taxi.");

onClick((point) => {
    try {
        taxi.goTo(point);
        say("The taxi is on its way.");
    } catch (error) {
        say(error.message);
    }
});
run(175, (seconds) => {
    world.advance(seconds);
    if (world.events().some(({type, vehicle}) => type === "arrived" && vehicle === taxi)) say("The taxi is here.");
    const driving = world.vehicle.list();
    setInstances(cars, world.vehicle.getSmoothPoses(driving.filter((car) => car !== taxi)));
    setInstances(taxis, world.vehicle.getSmoothPoses(driving.filter((car) => car === taxi)));
    view.update();
});
