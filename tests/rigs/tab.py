"""A tab of real Chromium on an app's link, with Meta's WebXR emulator for a headset."""

import base64
import io
import time
from pathlib import Path

import numpy as np
from PIL import Image

_EMULATOR = Path(__file__).parents[2] / "web/node_modules/iwer/build/iwer.min.js"
_HEADSET = """;
window.headset = new IWER.XRDevice(IWER.metaQuest3, {stereoEnabled: true});
headset.installRuntime({forceInstall: true});
"""
PATIENCE = 90


class Tab:
    """The page runs by itself, and `step` is called to run the app while the test waits.

    The emulator is `headset` in `run`'s JavaScript. It is slow, so wait on conditions and frames,
    and never on time.
    """

    def __init__(self, chromium, url, step, *, vr=False, size=(320, 240), script="", **options):
        self._step = step
        self._context = chromium.new_context(
            viewport=dict(zip(("width", "height"), size, strict=True)), **options
        )
        self.page = page = self._context.new_page()
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda it: it.type == "error" and self.errors.append(it.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.add_init_script((_EMULATOR.read_text("utf-8") + _HEADSET if vr else "") + script)
        page.goto(url)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self._context.close()

    def run(self, script, argument=None):
        return self.page.evaluate(script, argument)

    def until(self, condition):
        """Step the app until something is true, and return it."""
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"it never happened. Errors: {self.errors}"
            self._step()
        return result

    def frames(self, count=5):
        """Let the page draw some frames, with the app running."""
        self.run(
            """count => {
                window.left = count;
                const next = () => --left > 0 && requestAnimationFrame(next);
                requestAnimationFrame(next);
            }""",
            count,
        )
        self.until(lambda: self.run("left <= 0"))

    @property
    def message(self):
        return self.page.text_content("#message")

    def loaded(self):
        """Wait until the link has been working for long enough that the view is not dim."""
        troubled_at = time.monotonic()

        def is_bright():
            nonlocal troubled_at
            troubled_at = time.monotonic() if self.message.endswith("…") else troubled_at
            return time.monotonic() - troubled_at > 0.4

        self.until(is_bright)
        self.frames(3)
        return self

    def enter_vr(self):
        self.page.dispatch_event("#vr", "click")
        self.until(lambda: self.run("Boolean(headset.activeSession)"))
        self.frames()

    def place(self, part, pose):
        """Put "head", "left" or "right" at a pose in the room."""
        self.run(
            """([part, position, rotation]) => {
                const hands = headset[headset.primaryInputMode + "s"];
                const it = part === "head" ? headset : hands[part];
                it.position.set(...position);
                it.quaternion.set(...rotation);
            }""",
            [part, list(pose.position), list(pose.rotation)],
        )

    def press(self, side, button, value=1):
        """Buttons have the emulator's names, such as "trigger", "squeeze" and "a-button"."""
        self.run(f"headset.controllers.{side}.updateButtonValue('{button}', {value})")

    def push(self, side, right, forward):
        self.run(f"headset.controllers.{side}.updateAxes('thumbstick', {right}, {-forward})")

    def picture(self):
        """The canvas on its next frame, as RGB with the top row first."""
        self.run(
            """() => {
                window.shot = null;
                (window.headset?.activeSession ?? window).requestAnimationFrame(() => {
                    shot = document.querySelector("canvas").toDataURL();
                });
            }"""
        )
        data = base64.b64decode(self.until(lambda: self.run("shot")).partition(",")[2])
        return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))
