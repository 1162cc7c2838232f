// Mouse, keys and touch. What they mean is Python's business, but for turning the view.
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import {
  type Controls,
  DEGREES_PER_PIXEL,
  FLAT_FOV,
  type FlatReport,
  KEY_CODES,
  type Room,
  STEEPEST,
} from "../wire";
import { controlsOf } from "./controls";
import type { Senses } from "./senses";

const TAP = 10; // pixels that a finger may slide, and still be tapping
const LOOKING = 2; // the right button, among `PointerEvent.buttons`
const NOTCH = 100; // pixels that a mouse's wheel scrolls by. A trackpad sends many small steps.
const MOST_HELD = 32;
const KEYS = new Set<string>(KEY_CODES);

export class Flat implements Senses {
  readonly medium = "flat";
  readonly head = { position: new Vector3(), rotation: new Quaternion() };
  readonly hands = [];
  urgent = false;
  private readonly held = new Set<string>();
  /** So that a press between two reports is not lost. */
  private readonly tapped = new Set<string>();
  private facing: [number, number] = [0, 0];
  private cursor: [number, number] = [0.5, 0.5];
  private motion: [number, number] = [0, 0];
  private wheel = 0;
  private slid = 0;
  /** Where each pointer last was, since not every browser gives a finger's movement. */
  private readonly pointers = new Map<number, [number, number]>();
  private gamepad: Controls | null = null;

  constructor(private readonly canvas: HTMLCanvasElement) {
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("keyup", ({ code }) => this.change(code, false));
    addEventListener("blur", () => this.held.clear());
    canvas.addEventListener("mousedown", ({ button }) => this.change(`Mouse${button}`, true));
    addEventListener("mouseup", ({ button }) => this.change(`Mouse${button}`, false));
    addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener(
      "wheel",
      ({ deltaMode, deltaY }) => {
        const inPixels = deltaMode === WheelEvent.DOM_DELTA_PIXEL;
        this.wheel -= MathUtils.clamp(inPixels ? deltaY / NOTCH : deltaY, -1, 1);
      },
      { passive: true },
    );
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.aiming) canvas.setPointerCapture(event.pointerId);
      if (event.pointerType === "touch") event.preventDefault(); // no pretended mouse
      this.slid = 0;
      this.point(event);
    });
    canvas.addEventListener("pointermove", (event) => this.onMove(event));
    canvas.addEventListener("pointerup", ({ pointerId, pointerType }) => {
      this.pointers.delete(pointerId);
      if (pointerType === "touch" && this.slid < TAP) this.tapped.add("Mouse0");
    });
    for (const button of document.querySelectorAll<HTMLElement>("[data-key]")) {
      const code = button.dataset.key as string;
      button.onpointerdown = () => this.change(code, true);
      button.onpointerup = button.onpointerleave = () => this.change(code, false);
    }
  }

  sense(): this {
    const [yaw, pitch] = this.facing.map(MathUtils.degToRad);
    this.head.rotation.setFromEuler(new Euler(pitch, yaw, 0, "YXZ"));
    // A page that is not secure may have no gamepads.
    const gamepad = navigator.getGamepads?.().find((it) => it?.mapping === "standard");
    const pressed = () => `${this.gamepad?.buttons.map(Math.round)}`;
    const before = pressed();
    this.gamepad = gamepad ? controlsOf(gamepad) : null;
    this.urgent ||= pressed() !== before;
    return this;
  }

  room(): Room {
    const up = Math.tan(MathUtils.degToRad(FLAT_FOV / 2));
    const across = up * MathUtils.clamp(innerWidth / innerHeight || 1, 0.05, 20);
    const head_from_eye = {
      position: [0, 0, 0],
      rotation: [0, 0, 0, 1],
    } satisfies Room["eyes"][0]["head_from_eye"];
    return {
      type: "Room",
      eyes: [{ head_from_eye, fov: [-across, across, -up, up] }],
      boundary: [],
    };
  }

  report(time: number, seen: number): FlatReport {
    const { facing, cursor, motion, wheel, aiming, gamepad } = this;
    const held = [...new Set([...this.held, ...this.tapped])].slice(0, MOST_HELD);
    this.tapped.clear();
    [this.motion, this.wheel, this.urgent] = [[0, 0], 0, false];
    return {
      type: "FlatReport",
      time,
      seen,
      focused: true,
      facing,
      cursor,
      motion,
      wheel,
      aiming,
      held,
      gamepad,
    };
  }

  private get aiming(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  private change(code: string, down: boolean): void {
    this.urgent ||= down !== this.held.has(code);
    if (down) this.tapped.add(code);
    if (down) this.held.add(code);
    else this.held.delete(code);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.metaKey) this.held.clear(); // macOS tells of no key's release while Command is down
    // The browser's own shortcuts go on working.
    const isBrowsers = event.metaKey || /^F(5|11|12)$/.test(event.code);
    if (!KEYS.has(event.code) || isBrowsers) return;
    if (!event.ctrlKey) event.preventDefault();
    if (event.code === "Tab" && !event.repeat) {
      if (this.aiming) document.exitPointerLock();
      else this.canvas.requestPointerLock()?.catch(() => {}); // as just after Escape
    }
    this.change(event.code, true);
  }

  private onMove(event: PointerEvent): void {
    const [x, y] = this.pointers.get(event.pointerId) ?? [event.clientX, event.clientY];
    const [across, up] = this.aiming
      ? [event.movementX, -event.movementY]
      : [event.clientX - x, y - event.clientY];
    // A finger drags the world, unless another is holding the trigger or the grip.
    const drags =
      event.pointerType === "touch" && !this.held.has("Mouse0") && !this.held.has("KeyG");
    this.slid += Math.hypot(across, up);
    if (this.aiming) this.motion = [this.motion[0] + across, this.motion[1] + up];
    else if (drags) this.turn(-across, -up);
    else if (event.buttons & LOOKING) this.turn(across, up);
    this.point(event);
  }

  private turn(across: number, up: number): void {
    const [yaw, pitch] = this.facing;
    this.facing = [
      yaw - across * DEGREES_PER_PIXEL,
      MathUtils.clamp(pitch + up * DEGREES_PER_PIXEL, -STEEPEST, STEEPEST),
    ];
  }

  private point({ pointerId, clientX, clientY }: PointerEvent): void {
    this.pointers.set(pointerId, [clientX, clientY]);
    this.cursor = [
      MathUtils.clamp(clientX / innerWidth, 0, 1),
      MathUtils.clamp(1 - clientY / innerHeight, 0, 1),
    ];
  }
}
