"""Many audits at once, over this machine's cores or a Dask cluster."""

import io
import multiprocessing
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple, Unpack

import msgspec

from otolith.audit.report import Result
from otolith.audit.single import Options, Subject, audit, name_of, policy_of
from otolith.errors import OtolithError, import_extra
from otolith.spatial import number


class _Job(NamedTuple):
    name: str
    subject: Subject
    options: Options


def audit_many(
    subjects: Sequence[Subject],
    /,
    *,
    app: Subject | None = None,
    workers: int | None = None,
    dask: str | None = None,
    on_done: Callable[[Result], object] | None = None,
    **options: Unpack[Options],
) -> list[Result]:
    """A result for each, in order. One that cannot be audited has a `failure`, and the rest go on.

    With an `app`, the subjects are files that drive it. `dask` is a scheduler's address, whose
    workers have Otolith and see the files at the same paths. Processes are spawned, so a script
    that calls this needs `if __name__ == "__main__"`.
    """
    if isinstance(subjects, str | os.PathLike):
        raise TypeError(f"audit_many takes a list of inputs, not {subjects!r}. For one, call audit")
    policy_of(options)  # refuses a wrong one once, and now
    count = int(number(workers or os.cpu_count() or 1, "workers", 1))
    jobs = [_job(subject, app, options) for subject in subjects]
    results: dict[int, Result] = {}
    for index, result in _on_cluster(jobs, dask) if dask else _on_cores(jobs, count):
        results[index] = result
        if on_done:
            on_done(result)
    return [results[index] for index in range(len(jobs))]


def _job(subject: Any, app: Subject | None, options: Options) -> _Job:
    def absolute(it: Any) -> Any:
        return Path(it).absolute() if isinstance(it, str | os.PathLike) else it

    subject, motion = (subject, options.get("motion")) if app is None else (app, subject)
    return _Job(name_of(subject, motion), absolute(subject), options | {"motion": absolute(motion)})


def _run(job: _Job) -> Result:
    try:
        with redirect_stdout(io.StringIO()):
            report = audit(job.subject, **job.options)
    except (OtolithError, OSError) as error:
        return Result(name=job.name, failure=str(error))
    except Exception:
        return Result(name=job.name, failure=traceback.format_exc())
    report.name = job.name
    return Result(**msgspec.structs.asdict(report))


class _Worker:
    """A process to itself, so that an app that crashes takes no other's work with it."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def run(self, job: _Job) -> Result:
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        try:
            return self._pool.submit(_run, job).result()
        except BrokenProcessPool:
            self.close()
            return Result(name=job.name, failure="The process that was auditing it died.")

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None


def _on_cores(jobs: list[_Job], count: int) -> Iterator[tuple[int, Result]]:
    workers, idle = [_Worker() for _ in range(count)], SimpleQueue[_Worker]()
    for worker in workers:
        idle.put(worker)

    def run(job: _Job) -> Result:
        worker = idle.get()
        try:
            return worker.run(job)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        places = {threads.submit(run, job): index for index, job in enumerate(jobs)}
        yield from ((places[done], done.result()) for done in as_completed(places))
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


def _on_cluster(jobs: list[_Job], address: str) -> Iterator[tuple[int, Result]]:
    distributed = import_extra("distributed", extra="cluster", needed_for="Auditing on a cluster")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OtolithError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        futures = [client.submit(partial(_run_alone, job), pure=False) for job in jobs]
        places = {future: index for index, future in enumerate(futures)}
        for done in distributed.as_completed(futures, loop=client.loop):
            index = places[done]
            if death := done.exception():
                yield index, Result(name=jobs[index].name, failure=str(death))
            else:
                yield index, done.result()


def _run_alone(job: _Job) -> Result:
    """A worker's threads would share `sys.argv`, and spoil each other's frame times."""
    distributed = import_extra("distributed", extra="cluster", needed_for="Auditing on a cluster")
    with distributed.Lock(f"otolith-audit-{distributed.get_worker().address}"):
        return _run(job)
