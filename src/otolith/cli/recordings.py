"""The commands that take a recording."""

import dataclasses
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from cyclopts import Parameter, validators

from otolith import demos
from otolith.cli.session import NO_OPTIONS, Flag, SessionOptions
from otolith.cli.show import launch_demo, launch_script
from otolith.cli.tune import TUNED, replay_sitting
from otolith.errors import OtolithError

if TYPE_CHECKING:
    from otolith.app import Launch
    from otolith.devices.replay import Replay

_VIDEO_EYE, _VIDEO_FOV = 640, 70


def replay(
    file: Path,
    script: Path | None = None,
    /,
    *arguments: str,
    check: Flag = False,
    video: Path | None = None,
    start: Annotated[float, Parameter(validator=validators.Number(gte=0))] = 0.0,
    options: SessionOptions = NO_OPTIONS,
) -> None:
    """Run an app again from its recorded inputs. By default it is shown in a window.

    Parameters
    ----------
    file
        The recording.
    script
        The app that was recorded. Only a built-in demo needs none.
    arguments
        The script's own. Put `--` before any that begin with a dash.
    check
        Confirm that every frame's state is the recorded one, or name the first that is not.
    video
        Write an MP4 file.
    start
        In a window or a headset, begin at this many seconds.
    """
    from otolith.devices.replay import Replay

    options, paused = _with_screen(options, check, bool(video)), False
    screen = None
    while True:
        launch = options.launch()
        if not (screen and screen.remote):  # a link has to last
            screen = launch.device_for(None)
        played = Replay(file, screen, check=check, start=start)
        played.paused = paused
        launch.device, launch.frames, launch.seed = played, options.frames, played.seed
        launch.must_finish = check
        with ExitStack() as stack:
            if video:
                _film(played, video, options.stereo, stack)
            _run(played, script, arguments, launch)
        if played.rewind_to is None:
            break
        start, paused = played.rewind_to, played.paused
    if video:
        print(f"Wrote {video}.")
    _report(played, cut_short=played.played == options.frames)


def export(
    file: Path, folder: Path | None = None, /, *, format: Literal["csv", "parquet"] = "csv"
) -> None:
    """Write a recording's tables as CSV or Parquet files.

    Parameters
    ----------
    file
        The recording.
    folder
        Where they go. By default, beside the recording and named after it.
    """
    from otolith.recording import Recording
    from otolith.recording.export import export

    recording = Recording(file)
    for path in export(recording, folder or file.with_name(f"{file.stem}-tables"), format):
        print(f"Wrote {path}.")


def _with_screen(options: SessionOptions, check: bool, video: bool) -> SessionOptions:
    from otolith.devices import has_screen

    if options.motion:
        raise OtolithError("A replay takes its motion from the recording. Leave out --motion.")
    if not video:
        watched = not (check or options.eye_size or options.device) and has_screen()
        kind = options.device or ("desktop" if watched else "headless")
        return dataclasses.replace(options, device=kind)
    if options.device not in (None, "headless") or options.lens:
        raise OtolithError("--video is drawn headless. Leave out --device and --lens.")
    return dataclasses.replace(options, device="headless", eye_size=options.eye_size or _VIDEO_EYE)


def _film(played: "Replay", path: Path, stereo: bool, stack: ExitStack) -> None:
    from otolith.devices import Headless
    from otolith.headset import flat_eye
    from otolith.recording.video import Video

    video, blind = stack.enter_context(closing(Video(path))), played.screen
    assert isinstance(blind, Headless)
    played.screen = screen = Headless(blind.headset, blind.eye_size, "on demand")
    screen.spectator.camera = blind.spectator.camera
    width, height = screen.eye_size
    played.eyes = None if stereo else flat_eye(_VIDEO_FOV, (2 * width, height))
    played.on_shown(lambda time: video.show(time, screen.screenshot))


def _run(played: "Replay", script: Path | None, arguments: Sequence[str], launch: "Launch") -> None:
    """The file's word is taken only for a built-in demo, and only if it is on our own list."""
    demo: Any = played.about.get("demo")
    if TUNED in played.about["notes"] and (script or demo == "dolphins"):
        replay_sitting(str(script or demo), arguments, launch)
    elif script:
        launch_script(script, arguments, launch)
    elif demo in get_args(demos.Name):
        launch_demo(demo, launch)
    else:
        raise OtolithError(
            f"{played.path} was recorded from {played.about.get('script')!r}. No recording is "
            f"trusted to name code, so give the script: otolith replay {played.path} APP.py"
        )


def _report(played: "Replay", cut_short: bool) -> None:
    problem = played.difference
    if played.check and not (problem or played.ended or cut_short):
        problem = f"Frame {played.played} differs: the app ended before it."
    if problem and played.check:
        sys.exit(problem)
    if played.reached_gap:
        print(f"Recording was paused at frame {played.played}, so the replay ends there.")
    if problem:
        print(f"{problem} From there on, this was not what happened.", file=sys.stderr)
    elif played.check:
        print(f"Identical on all {played.played} frames played.")
    else:
        print(f"Played {played.played} frames.")
