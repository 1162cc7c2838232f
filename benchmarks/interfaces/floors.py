"""A frame's calls to the runtime and to the window system, with nothing done with their answers.

Otolith opens the session and makes one frame, and is then left out.
"""

import json
from contextlib import closing
from functools import partial

import glfw
from timing import milliseconds
from xr import raw_functions as raw

import otolith as ot
from otolith.devices.openxr import calls
from tests.rigs.monado import Remote, focus


def spying(made, find):
    def find_spy(instance, name):
        function = find(instance, name)
        return lambda *arguments: made.append((name, arguments)) or function(*arguments)

    return find_spy


def replayer(frame, find, time):
    bound = [(name, partial(find(name), *arguments)) for name, arguments in frame]
    views, end = (dict(frame)[name][1]._obj for name in ("xrLocateViews", "xrEndFrame"))

    def replay(index):
        for name, call in bound:
            call()
            if name == "xrWaitFrame":
                views.display_time = end.display_time = time.value

    return replay


def main():
    made, find, app = [], calls.find_function, ot.App()
    calls.find_function = spying(made, find)
    with closing(Remote()) as remote, app.start(ot.OpenXR(False, samples=1)) as device:
        remote.state.left.hand_tracking = remote.state.right.hand_tracking = False
        focus(app, device)
        remote.send(app)
        made.clear()
        app.step()
        direct, time = partial(find, device._runtime.instance), device._link.session.time
        loops = {
            f"OpenXR's {len(made)} calls, by ctypes": replayer(made, direct, time),
            "the same, by pyopenxr's raw functions": replayer(
                made, lambda name: getattr(raw, name, None) or direct(name), time
            ),
        }
        times = {name: milliseconds(loop, sleeps=False) for name, loop in loops.items()}
        window = glfw.get_current_context()
        glfw.set_window_size(window, 128, 64)
        glfw.show_window(window)
        times["a window's events and swap"] = milliseconds(
            lambda _: (glfw.poll_events(), glfw.swap_buffers(window)), sleeps=True
        )
        sleep = milliseconds(lambda _: None, sleeps=True)
    print(json.dumps({name: each - sleep for name, each in times.items()}))


main()
