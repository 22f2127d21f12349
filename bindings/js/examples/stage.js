// What the examples share: a scene with a camera over the origin, clicks, frames and a line of text.
import * as THREE from "three";

const canvas = document.querySelector("canvas");
const renderer = new THREE.WebGLRenderer({canvas, antialias: true});
export const camera = new THREE.PerspectiveCamera(40, 1, 1, 2000);
export const scene = new THREE.Scene();
scene.background = new THREE.Color("#2b3440");
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(1, 3, 2);
scene.add(sun, new THREE.AmbientLight("white", 1));

export function say(text) {
    document.querySelector("output").textContent = text;
}

/** Calls back with the point that was clicked, on the given object or else on the ground. */
export function onClick(callback, object) {
    canvas.addEventListener("click", ({offsetX, offsetY}) => {
        const caster = new THREE.Raycaster();
        const at = new THREE.Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
        caster.setFromCamera(at, camera);
        const ground = caster.ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 1, 0)), new THREE.Vector3());
        const point = object ? caster.intersectObject(object)[0]?.point : ground;
        if (point) callback(point);
    });
}

/** Shows an area about `width` metres wide, and calls `update` with the seconds of each frame. */
export function run(width, update) {
    new ResizeObserver(() => {
        renderer.setSize(canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio, false);
        camera.aspect = canvas.clientWidth / canvas.clientHeight;
        camera.position.set(0, 1.4, 0.9).multiplyScalar(width / Math.min(camera.aspect, 1.4));
        camera.lookAt(0, 0, 0);
        camera.updateProjectionMatrix();
    }).observe(canvas);
    let last;
    renderer.setAnimationLoop((now) => {
        update((now - (last ?? now)) / 1000);
        last = now;
        renderer.render(scene, camera);
    });
}

/** A mesh for up to `count` figures or cars, which stand on their origins. */
export function instances(geometry, count, color) {
    geometry.computeBoundingBox();
    geometry.translate(0, -geometry.boundingBox.min.y, 0);
    const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial({color}), count);
    scene.add(mesh);
    return mesh;
}
