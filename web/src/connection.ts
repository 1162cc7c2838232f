// The socket to Python, which comes back by itself when it drops.
import { decode, Encoder } from "@msgpack/msgpack";
import type { Senses } from "./input/senses";
import {
  AFRESH,
  DEFLATED,
  FINAL,
  type FlatReport,
  type Hello,
  type Room,
  type Update,
  type VrReport,
} from "./wire";

const STALL = 1; // seconds
const LONGEST_FRAME = 0.1;
const STALLED_RATE = 2; // reports a second, so that a stalled network holds no flood
const LONGEST_RETRY = 4;
const storage = document.body.dataset.key === "browser" ? localStorage : sessionStorage;

interface Listener {
  /** The first on each socket holds the whole scene. */
  update(update: Update, isFirst: boolean, now: number): void;
  end(reason: string): void;
}

export class Connection {
  private readonly encoder = new Encoder();
  private socket!: WebSocket;
  private seen = 0;
  private everSeen = false;
  private room = "";
  private retry = 0.25;
  private reportedAt = -Infinity;
  private frameAt = Infinity;
  /** Seconds since the last update, less any for which the page itself was stuck. */
  private waited = 0;

  constructor(
    private readonly canVr: boolean,
    private readonly listener: Listener,
  ) {
    this.connect();
  }

  /** What to tell the visitor, if the link is not working. */
  trouble(): string {
    if (!this.everSeen) return "Loading…";
    if (this.socket.readyState !== WebSocket.OPEN) return "The connection is lost. Trying again…";
    return this.waited > STALL ? "Waiting for the app…" : "";
  }

  report(senses: Senses, time: number, rate = 30): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.waited += Math.min(Math.max(time - this.frameAt, 0), LONGEST_FRAME);
    this.frameAt = time;
    const stalled = this.waited > STALL;
    const period = 1 / (stalled ? STALLED_RATE : rate);
    const late = time - this.reportedAt - period;
    if (late < -0.2 * period && (stalled || !senses.urgent)) return;
    // What a frame overshoots by is carried, so that the rate holds on any display.
    this.reportedAt = time - Math.min(Math.max(late, 0), period / 2);

    const room = senses.room();
    const text = JSON.stringify(room);
    if (text !== this.room) this.send(room);
    this.room = text;
    this.send(senses.report(time, this.seen));
  }

  private connect(): void {
    const address = new URL("socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    let inTurn = Promise.resolve();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      [this.seen, this.room, this.waited] = [0, "", 0];
      this.send({ type: "Hello", key: visitorKey(), can_vr: this.canVr });
    };
    socket.onmessage = ({ data }) => {
      inTurn = inTurn.then(async () => {
        const update = await unpack(data);
        if (socket !== this.socket) return;
        [this.everSeen, this.waited, this.retry] = [true, 0, 0.25];
        this.listener.update(update, this.seen++ === 0, performance.now() / 1000);
      });
    };
    socket.onclose = ({ code, reason }) => {
      if (code === AFRESH) storage.removeItem(location.pathname);
      if (code === FINAL || code === AFRESH) {
        this.listener.end(reason);
      } else {
        setTimeout(() => this.connect(), 1000 * this.retry);
        this.retry = Math.min(2 * this.retry, LONGEST_RETRY);
      }
    };
    this.socket = socket;
  }

  private send(message: Hello | Room | VrReport | FlatReport): void {
    this.socket.send(this.encoder.encode(message));
  }
}

async function unpack(message: ArrayBuffer): Promise<Update> {
  const body = new Uint8Array(message, 1);
  if (new Uint8Array(message)[0] !== DEFLATED) return decode(body) as Update;
  const inflated = new Blob([body]).stream().pipeThrough(new DecompressionStream("deflate"));
  return decode(await new Response(inflated).arrayBuffer()) as Update;
}

/** It is stored, so that a reload keeps the visitor's place. */
function visitorKey(): string {
  const bytes = Array.from(crypto.getRandomValues(new Uint8Array(16)));
  const fresh = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const key = storage.getItem(location.pathname) ?? fresh;
  storage.setItem(location.pathname, key);
  return key;
}
