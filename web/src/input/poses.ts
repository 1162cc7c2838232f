// WebXR's transforms, for the wire and for three.js.
import { Quaternion, Vector3 } from "three";
import type { Placed } from "../wire";
import type { Pose } from "./senses";

export function placed({ position: p, orientation: q }: XRRigidTransform): Placed {
  return { position: [p.x, p.y, p.z], rotation: [q.x, q.y, q.z, q.w] };
}

export function tracked(pose: XRPose | null | undefined): Placed | null {
  return pose ? { ...placed(pose.transform), guessed: pose.emulatedPosition } : null;
}

export function poseOf(transform: XRRigidTransform): Pose {
  const { position, rotation } = placed(transform);
  return { position: new Vector3(...position), rotation: new Quaternion(...rotation) };
}
