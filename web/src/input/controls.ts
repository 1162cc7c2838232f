import { MathUtils } from "three";
import { type Controls, MOST_AXES, MOST_BUTTONS } from "../wire";

export function controlsOf({ buttons, axes }: Gamepad): Controls {
  return {
    buttons: buttons.slice(0, MOST_BUTTONS).map((it) => MathUtils.clamp(it?.value || 0, 0, 1)),
    axes: axes.slice(0, MOST_AXES).map((it) => MathUtils.clamp(it || 0, -1, 1)),
  };
}
