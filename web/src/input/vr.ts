// WebXR: the session, and what it says of the head and the room.
import { Quaternion, Vector3, type WebXRManager } from "three";
import {
  type Eye,
  MOST_CORNERS,
  type Placed,
  type Room,
  type Update,
  type VrReport,
} from "../wire";
import { Hand } from "./hand";
import { placed, poseOf, tracked } from "./poses";
import type { Pose, Senses } from "./senses";

const SIDES = ["left", "right"] as const;
const EYE_NOISE = 1e-4;
const BOUNDARY_NOISE = 0.01; // metres

export class Vr implements Senses {
  readonly medium = "vr";
  head: Pose = { position: new Vector3(0, 1.6, 0), rotation: new Quaternion() };
  hands: (Pose | null)[] = [];
  urgent = false;
  private frame!: XRFrame;
  private space!: XRReferenceSpace;
  private bounded: XRBoundedReferenceSpace | undefined;
  private viewer: XRViewerPose | undefined;
  private sides: Hand[] = [];
  /** Until the head is first tracked. */
  private eyes = [-0.032, 0.032].map(
    (x): Eye => ({
      head_from_eye: { position: [x, 0, 0], rotation: [0, 0, 0, 1] },
      fov: [-1, 1, -1, 1],
    }),
  );
  private boundary: Room["boundary"] = [];
  private pressed = "";
  /** For each since the last report, the new origin in the old room, if it is known. */
  private resets: (XRRigidTransform | undefined)[] = [];

  constructor(private readonly xr: WebXRManager) {}

  static async isSupported(): Promise<boolean> {
    return (await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false)) ?? false;
  }

  async enter(): Promise<void> {
    const session = await (navigator.xr as XRSystem).requestSession("immersive-vr", {
      requiredFeatures: ["local-floor"],
      optionalFeatures: ["hand-tracking", "bounded-floor"],
    });
    try {
      // These come before the first frame, for which an earlier session's spaces would not do.
      const bounded = session.requestReferenceSpace("bounded-floor").catch(() => undefined);
      this.bounded = (await bounded) as XRBoundedReferenceSpace | undefined;
      this.space = await session.requestReferenceSpace("local-floor");
      this.space.addEventListener("reset", ({ transform }) => this.resets.push(transform));
      this.sides = SIDES.map((side) => new Hand(side, session, this.space));
      await this.xr.setSession(session);
      this.xr.setReferenceSpace(this.space);
    } catch (error) {
      await session.end().catch(() => {}); // or the headset would go on showing nothing
      throw error;
    }
  }

  leave(): void {
    void this.xr.getSession()?.end();
  }

  sense(frame: XRFrame): this {
    this.frame = frame;
    this.viewer = frame.getViewerPose(this.space);
    if (this.viewer) this.head = poseOf(this.viewer.transform);
    this.hands = this.sides.map((side) => side.grip(frame));
    const pressed = this.sides.map((side) => side.pressed).join();
    this.urgent ||= pressed !== this.pressed || this.resets.length > 0;
    this.pressed = pressed;
    return this;
  }

  /** What has changed only by noise keeps its value, and so is not sent again. */
  room(): Room {
    const eyes = this.viewer ? eyesOf(this.viewer) : this.eyes;
    const numbers = ({ head_from_eye: it, fov }: Eye) => [...it.position, ...it.rotation, ...fov];
    if (differ(eyes.flatMap(numbers), this.eyes.flatMap(numbers), EYE_NOISE)) this.eyes = eyes;
    const boundary = this.corners();
    if (differ(boundary.flat(), this.boundary.flat(), BOUNDARY_NOISE)) this.boundary = boundary;
    return { type: "Room", eyes: this.eyes, boundary: this.boundary };
  }

  report(time: number, seen: number): VrReport {
    const resets = this.resets.splice(0);
    const [left, right] = this.sides.map((side) => side.report(this.frame));
    this.urgent = false;
    return {
      type: "VrReport",
      time,
      seen,
      focused: this.frame.session.visibilityState === "visible",
      head: tracked(this.viewer),
      left,
      right,
      recentered: resets.length > 0,
      old_room_from_room: resets.length === 1 && resets[0] ? placed(resets[0]) : null,
    };
  }

  vibrate(pulses: NonNullable<Update["pulses"]>): void {
    for (const [index, side] of SIDES.entries()) {
      const pulse = pulses[side];
      if (pulse && this.xr.isPresenting) this.sides[index].vibrate(...pulse);
    }
  }

  private corners(): Room["boundary"] {
    const origin = this.bounded && this.frame.getPose(this.bounded, this.space);
    if (!origin) return [];
    const { position, rotation } = poseOf(origin.transform);
    const corners = this.bounded?.boundsGeometry ?? [];
    const step = Math.ceil(corners.length / MOST_CORNERS);
    return corners
      .filter((_, index) => index % step === 0)
      .map(({ x, z }) => new Vector3(x, 0, z).applyQuaternion(rotation).add(position))
      .map(({ x, z }) => [x, z]);
  }
}

function differ(these: number[], those: number[], noise: number): boolean {
  return these.length !== those.length || these.some((it, at) => Math.abs(it - those[at]) > noise);
}

/** Views come in any number and any order. */
function eyesOf({ views, transform }: XRViewerPose): Eye[] {
  const pair = SIDES.flatMap((side) => views.find((view) => view.eye === side) ?? []);
  return (pair.length === 2 ? pair : [views[0]]).map((view) => eyeOf(view, poseOf(transform)));
}

function eyeOf({ transform, projectionMatrix: m }: XRView, head: Pose): Eye {
  const [eye, back] = [poseOf(transform), head.rotation.invert()];
  const position = eye.position.sub(head.position).applyQuaternion(back).toArray();
  const rotation = back.multiply(eye.rotation).toArray();
  // Either sign is the same rotation.
  const signed = rotation.map((part) => (rotation[3] < 0 ? -part : part));
  return {
    head_from_eye: { position, rotation: signed } as Placed,
    fov: [(m[8] - 1) / m[0], (m[8] + 1) / m[0], (m[9] - 1) / m[5], (m[9] + 1) / m[5]],
  };
}
