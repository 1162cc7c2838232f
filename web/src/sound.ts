// Python says what is playing, how loud and where. The browser places it about the freshest head.
import { Vector3 } from "three";
import type { Assets } from "./scene/assets";
import type { Viewpoint } from "./scene/viewpoint";
import type { Voice } from "./wire";

const SMOOTHING = 0.015; // seconds

interface Playing {
  source: AudioBufferSourceNode;
  gain: GainNode;
  panner: PannerNode;
  voice?: Voice;
}

export class Speaker {
  private context: AudioContext | null = null;
  private readonly playing = new Map<number, Playing>();
  private waiting: [Voice[], Assets, number] | null = null;

  constructor() {
    // A page may make no sound until it has been touched.
    const wake = () => {
      this.context ??= new AudioContext();
      void this.context.resume();
      if (this.waiting) {
        const [voices, assets, since] = this.waiting;
        this.play(voices, assets, (performance.now() - since) / 1000);
      }
    };
    for (const event of ["pointerup", "keydown"]) addEventListener(event, wake, true);
  }

  play(voices: Voice[], assets: Assets, late = 0): void {
    const context = this.context;
    this.waiting = context ? null : [voices, assets, performance.now()];
    if (!context) return;
    const takes = new Set(voices.map((voice) => voice.take));
    for (const [take, it] of this.playing) {
      if (takes.has(take)) continue;
      this.playing.delete(take);
      if (it.voice?.ending) continue;
      it.gain.gain.setTargetAtTime(0, context.currentTime, SMOOTHING);
      it.source.stop(context.currentTime + 6 * SMOOTHING);
    }
    for (const voice of voices) {
      const { buffer, speed } = assets.sound(voice.sound);
      const it = this.playing.get(voice.take) ?? start(context, buffer, voice, speed, late);
      this.playing.set(voice.take, it);
      it.source.loop = voice.loop;
      it.source.playbackRate.value = voice.pitch * speed;
      it.gain.gain.setTargetAtTime(voice.gain, context.currentTime, SMOOTHING);
      if (!it.voice || !it.voice.position !== !voice.position) {
        it.gain.disconnect();
        it.gain.connect(voice.position ? it.panner : context.destination);
      }
      if (voice.position) it.panner.setPosition(...voice.position);
      it.voice = voice;
    }
  }

  listenFrom({ position, rotation }: Viewpoint): void {
    if (!this.context) return;
    const ahead = new Vector3(0, 0, -1).applyQuaternion(rotation);
    const up = new Vector3(0, 1, 0).applyQuaternion(rotation);
    // Firefox has only these older calls.
    this.context.listener.setPosition(position.x, position.y, position.z);
    this.context.listener.setOrientation(ahead.x, ahead.y, ahead.z, up.x, up.y, up.z);
  }
}

function start(
  context: AudioContext,
  buffer: AudioBuffer,
  voice: Voice,
  speed: number,
  late: number,
): Playing {
  const source = new AudioBufferSourceNode(context, { buffer, loop: voice.loop });
  const gain = new GainNode(context, { gain: voice.gain });
  const panner = new PannerNode(context, { panningModel: "HRTF", rolloffFactor: 0 });
  const offset = (voice.start + late * voice.pitch) * speed;
  source.connect(gain);
  panner.connect(context.destination);
  source.onended = () => panner.disconnect();
  source.start(0, voice.loop ? offset % buffer.duration : offset);
  return { source, gain, panner };
}
