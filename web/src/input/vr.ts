// WebXR: the session, and what it says of the head, the hands and the room.
import { MathUtils, Quaternion, Vector3, type WebXRManager } from "three";
import {
  type Controller,
  type Eye,
  JOINTS,
  MOST_CORNERS,
  type Placed,
  type Room,
  type Update,
  type VrReport,
} from "../wire";
import type { Pose, Senses } from "./senses";

const SIDES = ["left", "right"] as const;

export class Vr implements Senses {
  readonly medium = "vr";
  head: Pose = { position: new Vector3(0, 1.6, 0), rotation: new Quaternion() };
  hands: (Pose | null)[] = [];
  urgent = false;
  private frame!: XRFrame;
  private viewer: XRViewerPose | undefined;
  private bounded: XRBoundedReferenceSpace | undefined;
  /** Until the head is first tracked. */
  private eyes = [-0.032, 0.032].map(
    (x): Eye => ({
      head_from_eye: { position: [x, 0, 0], rotation: [0, 0, 0, 1] },
      fov: [-1, 1, -1, 1],
    }),
  );
  /** Those with no gamepad, such as a gaze and a pinch, tell of their trigger by events. */
  private readonly selecting = new WeakSet<XRInputSource>();
  private pressed = "";
  private reset: { from: XRRigidTransform | undefined } | null = null;

  constructor(private readonly xr: WebXRManager) {}

  static async isSupported(): Promise<boolean> {
    return (await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false)) ?? false;
  }

  async enter(): Promise<void> {
    const session = await (navigator.xr as XRSystem).requestSession("immersive-vr", {
      requiredFeatures: ["local-floor"],
      optionalFeatures: ["hand-tracking", "bounded-floor"],
    });
    session.addEventListener("selectstart", (event) => this.selecting.add(event.inputSource));
    session.addEventListener("selectend", (event) => this.selecting.delete(event.inputSource));
    await this.xr.setSession(session);
    this.space.addEventListener("reset", ({ transform }) => {
      this.reset = { from: transform };
    });
    const bounded = session.requestReferenceSpace("bounded-floor").catch(() => undefined);
    this.bounded = (await bounded) as XRBoundedReferenceSpace | undefined;
  }

  leave(): void {
    void this.xr.getSession()?.end();
  }

  sense(frame: XRFrame): this {
    this.frame = frame;
    this.viewer = frame.getViewerPose(this.space);
    if (this.viewer) {
      this.head = poseOf(this.viewer.transform);
      this.eyes = this.viewer.views.slice(0, 2).map((view) => eyeOf(view, this.head));
    }
    const sources = SIDES.map((side) => this.source(side));
    this.hands = sources.map((source) => {
      const grip = source?.gripSpace && frame.getPose(source.gripSpace, this.space);
      return grip ? poseOf(grip.transform) : null;
    });
    const pressed = sources.map((it) => it?.gamepad?.buttons.map((each) => each?.pressed)).join();
    this.urgent ||= pressed !== this.pressed;
    this.pressed = pressed;
    return this;
  }

  room(): Room {
    const origin = this.bounded && this.frame.getPose(this.bounded, this.space);
    const corners = (origin && this.bounded?.boundsGeometry) || [];
    const step = Math.ceil(corners.length / MOST_CORNERS);
    const boundary = corners
      .filter((_, index) => index % step === 0)
      .map(({ x, z }): [number, number] => {
        const { position, rotation } = poseOf((origin as XRPose).transform);
        const corner = new Vector3(x, 0, z).applyQuaternion(rotation).add(position);
        return [steady(corner.x), steady(corner.z)];
      });
    return { type: "Room", eyes: this.eyes, boundary };
  }

  report(time: number, seen: number): VrReport {
    const { viewer, reset } = this;
    [this.urgent, this.reset] = [false, null];
    return {
      type: "VrReport",
      time,
      seen,
      focused: this.frame.session.visibilityState === "visible",
      head: viewer ? placed(viewer.transform) : null,
      left: this.controller("left"),
      right: this.controller("right"),
      recentered: reset !== null,
      old_room_from_room: reset?.from ? placed(reset.from) : null,
    };
  }

  vibrate(pulses: NonNullable<Update["pulses"]>): void {
    for (const side of SIDES) {
      const [pulse, motor] = [pulses[side], this.source(side)?.gamepad?.hapticActuators?.[0]];
      if (pulse) void motor?.pulse(pulse[0], 1000 * pulse[1]);
    }
  }

  private get space(): XRReferenceSpace {
    return this.xr.getReferenceSpace() as XRReferenceSpace;
  }

  private source(side: XRHandedness): XRInputSource | undefined {
    const sources = [...(this.xr.getSession()?.inputSources ?? [])];
    // A gaze and a pinch, as on a Vision Pro, belong to neither hand, and point as the right.
    return (
      sources.find((it) => it.handedness === side) ??
      sources.find((it) => it.handedness === "none" && side === "right")
    );
  }

  private controller(side: XRHandedness): Controller | null {
    const source = this.source(side);
    if (!source) return null;
    const grip = source.gripSpace && this.frame.getPose(source.gripSpace, this.space);
    const aim = this.frame.getPose(source.targetRaySpace, this.space);
    const selected = [{ value: Number(this.selecting.has(source)) }];
    const { buttons = selected, axes = [] } = source.gamepad ?? {};
    return {
      grip: grip ? placed(grip.transform) : null,
      aim: aim ? placed(aim.transform) : null,
      buttons: buttons.slice(0, 16).map((it) => MathUtils.clamp(it?.value || 0, 0, 1)),
      axes: axes.slice(0, 8).map((it) => MathUtils.clamp(it || 0, -1, 1)),
      joints: source.hand ? this.joints(source.hand) : null,
    };
  }

  private joints(hand: XRHand): Uint8Array | null {
    const rows = new Float32Array(8 * JOINTS.length);
    for (const [index, name] of JOINTS.entries()) {
      const pose = this.frame.getJointPose?.(hand.get(name) as XRJointSpace, this.space);
      if (!pose) return null;
      const { position, rotation } = placed(pose.transform);
      rows.set([...rotation, ...position, pose.radius ?? 0], 8 * index);
    }
    return new Uint8Array(rows.buffer);
  }
}

function placed({ position: p, orientation: q }: XRRigidTransform): Placed {
  return { position: [p.x, p.y, p.z], rotation: [q.x, q.y, q.z, q.w] };
}

function poseOf(transform: XRRigidTransform): Pose {
  const { position, rotation } = placed(transform);
  return { position: new Vector3(...position), rotation: new Quaternion(...rotation) };
}

/** Rounded, so that what has not changed is not sent again. */
function steady(value: number): number {
  return Math.round(value * 1e4) / 1e4 + 0;
}

function eyeOf(view: XRView, head: Pose): Eye {
  const [eye, back, m] = [
    poseOf(view.transform),
    head.rotation.clone().invert(),
    view.projectionMatrix,
  ];
  const position = eye.position.sub(head.position).applyQuaternion(back).toArray();
  const rotation = back.multiply(eye.rotation).toArray();
  const fov = [(m[8] - 1) / m[0], (m[8] + 1) / m[0], (m[9] - 1) / m[5], (m[9] + 1) / m[5]];
  return {
    head_from_eye: { position: position.map(steady), rotation: rotation.map(steady) } as Placed,
    fov: fov.map(steady) as Eye["fov"],
  };
}
