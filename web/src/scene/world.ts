// The page's copy of the scene. It holds no rules: it is told what changed.
import type { Senses } from "../input/senses";
import type { Vr } from "../input/vr";
import type { Speaker } from "../sound";
import type { Light, Status, Update } from "../wire";
import { floatsOf } from "./arrays";
import { Assets } from "./assets";
import { Deformers } from "./deformers";
import { Looks } from "./looks";
import { Nodes } from "./nodes";
import { Timeline } from "./timeline";
import { Viewpoint } from "./viewpoint";

const FASTEST = 50; // metres a second, past which a thing is taken to have jumped

export class World {
  readonly timeline = new Timeline();
  readonly assets = new Assets();
  readonly looks = new Looks(this.assets);
  readonly nodes = new Nodes();
  readonly deformers = new Deformers();
  readonly viewpoint = new Viewpoint();
  status: Status | null = null;
  light: Light | null = null;
  lamps: Float32Array = new Float32Array(0);
  /** How far it is from the last update but one to the last. */
  share = 1;

  constructor(
    private readonly speaker: Speaker,
    private readonly vr: Vr,
  ) {}

  advance(now: number, senses: Senses): void {
    this.share = this.timeline.advance(now, (update) => this.begin(update));
    this.viewpoint.place(this.share, senses);
    this.nodes.resolve(this.share, this.viewpoint.anchors);
  }

  dispose(): void {
    this.speaker.play([], this.assets);
    this.looks.dispose();
    this.assets.dispose();
  }

  private begin(update: Update): void {
    const isCut = this.viewpoint.begin(update.rig);
    const furthest = isCut ? -1 : FASTEST * (update.time - update.since);
    this.status = update.status ?? this.status;
    this.light = update.light ?? this.light;
    if (update.lamps) this.lamps = floatsOf(update.lamps);
    this.assets.add(update);
    this.looks.begin(update, furthest);
    this.nodes.begin(update, furthest);
    this.deformers.begin(update.pools ?? {});
    if (update.voices) this.speaker.play(update.voices, this.assets);
    if (update.pulses) this.vr.vibrate(update.pulses);
    this.assets.forget(update.gone_assets ?? []);
  }
}
