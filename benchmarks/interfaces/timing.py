"""Timing frames that are a twentieth of a second apart."""

import ctypes
import statistics
import time

PERIOD, WARM_UP, FRAMES = 0.05, 15, 100
_SAMPLES_PASSED, _QUERY_WAIT = 0x8914, 0x8E13


def drop_gpu_work():
    """Make all drawing depend on a query that has failed. Mesa's driver that drops work crashes on
    a runtime's images."""
    gl, query = ctypes.CDLL("libGL.so.1"), ctypes.c_uint()
    gl.glGenQueries(1, ctypes.byref(query))
    gl.glBeginQuery(_SAMPLES_PASSED, query)
    gl.glEndQuery(_SAMPLES_PASSED)
    gl.glBeginConditionalRender(query, _QUERY_WAIT)


def milliseconds(frame, sleeps, prepare=lambda index: None):
    """The mean of all but the slowest and the fastest twentieth. `prepare` is not timed."""
    spans = []
    for index in range(WARM_UP + FRAMES):
        prepare(index)
        start = time.process_time()
        frame(index)
        if sleeps:
            time.sleep(PERIOD)
        spans.append(time.process_time() - start)
    return 1000 * statistics.mean(sorted(spans[WARM_UP:])[FRAMES // 20 : -FRAMES // 20])
