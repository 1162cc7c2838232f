// The freshest head, on Python's rig. Looking and leaning never wait for the network.
import { MathUtils, Quaternion, Vector3 } from "three";
import type { Pose, Senses } from "../input/senses";
import { NONE, type Rig } from "../wire";

const BACK = new Vector3(0, 0, 1);
const NOWHERE: Rig = {
  position: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  scale: 1,
  cuts: Number.NaN,
  head: null,
  tilt: 0,
  leeway: null,
  anchors: [NONE, NONE, NONE],
  dissolve: null,
};

/** The head and its room, in the world. */
export interface Place extends Pose {
  room: Pose;
}

export class Viewpoint implements Place {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  readonly room: Pose = { position: new Vector3(), rotation: new Quaternion() };
  /** The transforms of the nodes that follow the head and the hands, by row. */
  readonly anchors = new Map<number, number[]>();
  /** While a dissolve lasts. */
  leaving: (Place & { opacity: number }) | null = null;
  rig = NOWHERE;
  private before = NOWHERE;

  /** Returns whether the rig has jumped. */
  begin(rig: Rig | null | undefined): boolean {
    [this.before, this.rig] = [this.rig, rig ?? this.rig];
    const isCut = this.before.cuts !== this.rig.cuts || !this.before.head !== !this.rig.head;
    if (isCut) this.before = this.rig;
    return isCut;
  }

  place(share: number, senses: Senses): void {
    const { before, rig, room } = this;
    const mixed = (a: number[], b: number[]) => new Vector3(...a).lerp(new Vector3(...b), share);
    room.position = mixed(before.position, rig.position);
    room.rotation.fromArray(before.rotation).slerp(new Quaternion(...rig.rotation), share);

    const known = mixed(before.head ?? [], rig.head ?? []);
    const head = { position: known, rotation: senses.head.rotation.clone() };
    if (senses.medium === "vr") {
      const leeway = Math.min(before.leeway ?? Infinity, rig.leeway ?? Infinity);
      known.add(senses.head.position.clone().sub(known).clampLength(0, leeway));
    } else if (rig.head) {
      head.rotation.multiply(new Quaternion().setFromAxisAngle(BACK, MathUtils.degToRad(rig.tilt)));
    } else {
      head.rotation.identity();
    }
    const inWorld = this.toWorld(head);
    this.position.copy(inWorld.position);
    this.rotation.copy(inWorld.rotation);
    this.leaving = null;
    if (rig.dissolve) {
      const [position, rotation, opacity] = rig.dissolve;
      const room = { position: new Vector3(...position), rotation: new Quaternion(...rotation) };
      const now = MathUtils.lerp(before.dissolve?.[2] ?? opacity, opacity, share);
      this.leaving = { ...this.toWorld(head, room), room, opacity: now };
    }

    this.anchors.clear();
    for (const [index, pose] of [head, ...senses.hands].entries()) {
      if (!pose) continue;
      const { position, rotation } = this.toWorld(pose);
      this.anchors.set(rig.anchors[index], [
        ...position,
        ...rotation,
        rig.scale,
        rig.scale,
        rig.scale,
      ]);
    }
  }

  private toWorld({ position, rotation }: Pose, room = this.room): Pose {
    const { rig } = this;
    return {
      position: position
        .clone()
        .multiplyScalar(rig.scale)
        .applyQuaternion(room.rotation)
        .add(room.position),
      rotation: room.rotation.clone().multiply(rotation),
    };
  }
}
