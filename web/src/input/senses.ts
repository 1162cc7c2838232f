import type { Quaternion, Vector3 } from "three";
import type { FlatReport, Room, VrReport } from "../wire";

export interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

/** What a headset or a screen knows on this frame. Poses are in the room. */
export interface Senses {
  readonly medium: "vr" | "flat";
  /** A screen knows only which way it faces, and a headset has a position too. */
  readonly head: Pose;
  readonly hands: (Pose | null)[];
  /** A control has changed, so the next report should not wait. */
  readonly urgent: boolean;
  room(): Room;
  report(time: number, seen: number): VrReport | FlatReport;
}
