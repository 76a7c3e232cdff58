// An orbit around the origin, moved by pointer, wheel, pinch and keys. The model has radius 1.
import { perspective, scale } from "./vectors.js";

const FOCAL = 3.4;
const HOME = { yaw: 0.55, pitch: 0.17, distance: 3.95 };

/** Yaw, pitch and the factor of distance. @type {Record<string, [number, number, number]>} */
const KEYS = {
  ArrowLeft: [0.15, 0, 1],
  ArrowRight: [-0.15, 0, 1],
  ArrowUp: [0, -0.1, 1],
  ArrowDown: [0, 0.1, 1],
  "+": [0, 0, 0.9],
  "=": [0, 0, 0.9],
  "-": [0, 0, 1 / 0.9],
};

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  #orbit = HOME;
  #onChange;
  /** @type {Map<number, PointerEvent>} */ #pointers = new Map();

  /** @param {HTMLElement} surface @param {() => void} onChange */
  constructor(surface, onChange) {
    this.#onChange = onChange;
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    });
    surface.addEventListener("pointermove", (event) => this.#drag(event));
    surface.addEventListener("lostpointercapture", (event) =>
      this.#pointers.delete(event.pointerId),
    );
    surface.addEventListener("dblclick", () => this.reset());
    surface.addEventListener("keydown", (event) => this.#press(event));
    surface.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#move(0, 0, Math.exp(clamp(event.deltaY, -100, 100) / 700));
    });
  }

  reset() {
    this.#orbit = HOME;
    this.#onChange();
  }

  /** @param {number} yaw @param {number} pitch @param {number} factor */
  #move(yaw, pitch, factor) {
    this.#orbit = {
      yaw: this.#orbit.yaw + yaw,
      pitch: clamp(this.#orbit.pitch + pitch, -0.6, 1.45),
      distance: clamp(this.#orbit.distance * factor, 0.6, 14),
    };
    this.#onChange();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    if (event.key === "Home") {
      event.preventDefault();
      this.reset();
    } else if (event.key in KEYS) {
      event.preventDefault();
      this.#move(...KEYS[event.key]);
    }
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) {
      return;
    }
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (/** @type {PointerEvent} */ to) =>
        1 + Math.hypot(to.x - other.x, to.y - other.y);
      this.#move(0, 0, gap(before) / gap(event));
    } else {
      this.#move((before.x - event.x) / 140, (event.y - before.y) / 200, 1);
    }
  }

  /** @param {number} aspect the width over the height */
  view(aspect) {
    const { yaw, pitch, distance } = this.#orbit;
    const back = [
      Math.sin(yaw) * Math.cos(pitch),
      Math.sin(pitch),
      Math.cos(yaw) * Math.cos(pitch),
    ];
    const eye = scale(back, distance);
    const focal = FOCAL * Math.min(aspect, 1);
    return { eye, matrix: perspective(eye, back, [focal / aspect, focal], distance / 20, 40) };
  }
}
