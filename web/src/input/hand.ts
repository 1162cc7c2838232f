// One side's controller, bare hand, or gaze and pinch, in one WebXR session.
import { type Controller, JOINTS } from "../wire";
import { controlsOf } from "./controls";
import { placed, poseOf, tracked } from "./poses";
import type { Pose } from "./senses";

const ACTIONS = ["select", "squeeze"] as const; // in the order of a controller's buttons
const PARTING = 250; // milliseconds

export class Hand {
  /** They stand in for the buttons of a source whose gamepad, if any, is in no known order. */
  private readonly acting = ACTIONS.map(() => new WeakSet<XRInputSource>());
  /** So that a press between two reports is not lost. */
  private tapped: Controller | null = null;
  /** A pinch's source vanishes as it lets go, and Python has to see where it did. */
  private parting: { controller: Controller; until: number } | null = null;

  constructor(
    private readonly side: XRHandedness,
    private readonly session: XRSession,
    private readonly room: XRReferenceSpace,
  ) {
    for (const [index, action] of ACTIONS.entries()) {
      session.addEventListener(`${action}start`, (event) => this.act(event, index, true));
      session.addEventListener(`${action}end`, (event) => this.act(event, index, false));
    }
  }

  /** It changes when a control does. */
  get pressed(): string {
    const buttons = this.source?.gamepad?.buttons.map((it) => it?.pressed);
    return `${buttons} ${this.actions(this.source)} ${this.tapped !== null}`;
  }

  grip(frame: XRFrame): Pose | null {
    const space = this.source?.gripSpace;
    const pose = space && frame.getPose(space, this.room);
    return pose ? poseOf(pose.transform) : null;
  }

  report(frame: XRFrame): Controller | null {
    const { source, tapped, parting } = this;
    this.tapped = null;
    if (tapped && !this.actions(source).includes(1)) return tapped;
    if (source) return this.describe(source, frame);
    return parting && performance.now() < parting.until ? parting.controller : null;
  }

  vibrate(strength: number, seconds: number): void {
    const [gamepad, duration] = [this.source?.gamepad, 1000 * seconds];
    const rumble = { duration, strongMagnitude: strength, weakMagnitude: strength };
    const done =
      gamepad?.hapticActuators?.[0]?.pulse(strength, duration) ??
      gamepad?.vibrationActuator?.playEffect("dual-rumble", rumble);
    done?.catch(() => {}); // as when the page has lost focus
  }

  private get source(): XRInputSource | undefined {
    const sources = [...this.session.inputSources];
    // What belongs to neither hand points as the right.
    return (
      sources.find((it) => it.handedness === this.side) ??
      sources.find((it) => it.handedness === "none" && this.side === "right")
    );
  }

  private actions(source: XRInputSource | undefined): number[] {
    return this.acting.map((sources) => Number(source !== undefined && sources.has(source)));
  }

  private act({ inputSource, frame }: XRInputSourceEvent, index: number, begins: boolean): void {
    this.acting[index][begins ? "add" : "delete"](inputSource);
    if (inputSource !== this.source || isStandard(inputSource)) return;
    const controller = this.describe(inputSource, frame);
    if (begins) this.tapped = controller;
    else this.parting = { controller, until: performance.now() + PARTING };
  }

  private describe(source: XRInputSource, frame: XRFrame): Controller {
    return {
      grip: tracked(source.gripSpace && frame.getPose(source.gripSpace, this.room)),
      aim: tracked(frame.getPose(source.targetRaySpace, this.room)),
      joints: source.hand ? this.joints(source.hand, frame) : null,
      ...(isStandard(source)
        ? controlsOf(source.gamepad as Gamepad)
        : { buttons: this.actions(source), axes: [] }),
    };
  }

  private joints(hand: XRHand, frame: XRFrame): Uint8Array | null {
    const rows = new Float32Array(8 * JOINTS.length);
    for (const [index, name] of JOINTS.entries()) {
      const pose = frame.getJointPose?.(hand.get(name) as XRJointSpace, this.room);
      if (!pose) return null;
      const { position, rotation } = placed(pose.transform);
      rows.set([...rotation, ...position, pose.radius ?? 0], 8 * index);
    }
    return new Uint8Array(rows.buffer);
  }
}

function isStandard(source: XRInputSource): boolean {
  return source.gamepad?.mapping === "xr-standard";
}
