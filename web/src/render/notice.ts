// The page's own messages, for someone in a headset, who cannot see the page.
import { CanvasTexture, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace } from "three";
import type { Pose } from "../input/senses";

const [WIDTH, HEIGHT] = [1024, 128];
const DISTANCE = 2; // real metres
const SLACK = 0.6; // radians that the head may turn before it follows

export class Notice {
  private readonly canvas = Object.assign(document.createElement("canvas"), {
    width: WIDTH,
    height: HEIGHT,
  });
  private readonly texture = Object.assign(new CanvasTexture(this.canvas), {
    colorSpace: SRGBColorSpace,
  });
  private text = "";
  /** Its position and rotation are in the room. */
  readonly mesh = new Mesh(
    new PlaneGeometry(1.6, (1.6 * HEIGHT) / WIDTH).translate(0, 0, -DISTANCE),
    new MeshBasicMaterial({ map: this.texture, transparent: true, depthTest: false }),
  );

  show(text: string, head: Pose): void {
    const { mesh } = this;
    const isNew = text !== this.text;
    [mesh.visible, this.text] = [text !== "", text];
    if (
      isNew ||
      mesh.quaternion.angleTo(head.rotation) > SLACK ||
      mesh.position.distanceTo(head.position) > 1
    ) {
      mesh.position.copy(head.position);
      mesh.quaternion.copy(head.rotation);
    }
    if (!isNew) return;
    const pen = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.fillStyle = "#10141a";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    [pen.fillStyle, pen.font] = ["white", "48px system-ui, sans-serif"];
    [pen.textAlign, pen.textBaseline] = ["center", "middle"];
    pen.fillText(text, WIDTH / 2, HEIGHT / 2, WIDTH - 32);
    this.texture.needsUpdate = true;
  }
}
