// Updates arrive unevenly. They are played on the app's own clock, just late enough to be there.
import { MathUtils } from "three";
import type { Update } from "../wire";

const MEMORY = 2; // seconds over which the network's jitter is judged
const MOST_BUFFERED = 0.15;
const SLEW = 0.1; // how much faster or slower than real time it may play
const JUMP = 0.3;

export class Timeline {
  /** The app's time that is on show. */
  time = 0;
  private readonly queue: Update[] = [];
  private arrivals: { at: number; lateness: number }[] = [];
  private delay = Infinity;
  private advancedAt = 0;
  private current: Update | undefined;

  add(update: Update, now: number): void {
    this.queue.push(update);
    this.arrivals = this.arrivals.filter(({ at }) => now - at < MEMORY);
    this.arrivals.push({ at: now, lateness: now - update.since });
  }

  /** Begins each update that is due. Returns how far the last has got, from 0 to 1. */
  advance(now: number, begin: (update: Update) => void): number {
    if (!this.arrivals.length) return 1;
    const lateness = this.arrivals.map((it) => it.lateness);
    const wanted = Math.min(Math.max(...lateness), Math.min(...lateness) + MOST_BUFFERED);
    const step = SLEW * (now - this.advancedAt);
    const isFar = Math.abs(wanted - this.delay) > JUMP;
    this.delay = isFar ? wanted : MathUtils.clamp(wanted, this.delay - step, this.delay + step);
    [this.advancedAt, this.time] = [now, now - this.delay];

    while (this.queue.length && this.queue[0].since <= this.time) {
      this.current = this.queue.shift() as Update;
      begin(this.current);
    }
    const { since, time } = this.current ?? { since: 0, time: 0 };
    return time > since ? MathUtils.clamp((this.time - since) / (time - since), 0, 1) : 1;
  }
}
