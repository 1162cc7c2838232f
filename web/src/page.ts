// What is on the page besides the picture.
import { CONTROLS, type Status } from "./wire";

const find = <T extends HTMLElement>(selector: string) => document.querySelector(selector) as T;

export class Page {
  readonly canvas = find<HTMLCanvasElement>("canvas");
  private readonly button = find("#vr");
  private readonly message = find("#message");
  private readonly note = find("#note");
  private aboutVr = "";

  constructor() {
    const keys = find<HTMLDetailsElement>("#keys");
    for (const control of CONTROLS) {
      const row = find<HTMLTableElement>("#keys table").insertRow();
      for (const text of control) row.insertCell().textContent = text;
    }
    addEventListener("keydown", ({ code, repeat }) => {
      if (code === "F1" && !repeat) keys.open = !keys.open;
    });
  }

  trying<T>(startWebGl: () => T): T {
    try {
      return startWebGl();
    } catch (error) {
      this.end("This browser cannot draw the scene, because it has no WebGL 2.");
      throw error;
    }
  }

  offerVr(supported: boolean): void {
    this.button.hidden = !supported;
  }

  onEnterVr(enter: () => Promise<void>): void {
    this.button.onclick = () => {
      this.button.blur(); // or the space bar would press it again
      this.aboutVr = "";
      enter().catch((error) => {
        this.aboutVr = `VR did not start: ${error.message}`;
      });
    };
    if (!isSecureContext) {
      this.aboutVr =
        "VR is unavailable, because this page is not secure. It needs HTTPS or localhost: " +
        "start the app with --lan.";
    }
  }

  /** Returns the message, which a headset has to show in its own way. */
  show(trouble: string, status: Status | null, medium: "vr" | "flat"): string {
    const asked = status?.asked_for ?? medium;
    const prompt = {
      vr: "Please put on your headset and press Enter VR.",
      flat: "Please leave VR and use your screen.",
    };
    const message = trouble || (asked === medium ? "" : prompt[asked]);
    const watching = status?.playing === false;
    write(this.message, message);
    write(this.note, watching ? "You are watching, and not playing." : this.aboutVr);
    this.button.toggleAttribute("disabled", medium === "vr");
    document.body.classList.toggle("watching", watching);
    return message;
  }

  end(reason: string): void {
    write(this.message, reason);
    for (const gone of document.querySelectorAll("canvas, footer, #keys, #touch")) gone.remove();
  }
}

function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
