"""A study on the web: a link for visitors, and another for its owner."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import otolith as ot
from otolith.tuning.crowd.page import report_elsewhere
from otolith.tuning.crowd.study import CrowdStudy
from otolith.tuning.crowd.visit import Visit
from otolith.tuning.tunable import Tunable


class CrowdServer(ot.Server):
    """`build` makes a new app for each visitor. Both links outlast a restart, and every server of
    one study has the same paths."""

    def __init__(
        self,
        build: Callable[[], Tunable],
        study: CrowdStudy,
        *,
        max_visitors: int = 100,
        lan: bool = False,
        port: int | None = None,
        public_url: str | None = None,
    ) -> None:
        self._build_tunable, self._study = build, study
        self._clerk = ThreadPoolExecutor(1, "otolith-study")
        self._drawing, self._report = threading.Lock(), (-1, b"")
        self._report_path = f"/report/{study.owner_token}"
        pages = {
            self._report_path: lambda: ("text/html; charset=utf-8", self._latest_report()),
            f"{self._report_path}/ratings.csv": lambda: ("text/csv", study.results().csv()),
        }
        super().__init__(
            self._welcome,
            max_visitors=max_visitors,
            once_a_browser=True,
            pages=pages,
            token=hashlib.sha256(study.owner_token.encode()).hexdigest()[:16],
            lan=lan,
            port=port,
            public_url=public_url,
        )

    @property
    def report_url(self) -> str:
        """The owner's link, once it has started. The visitors' link does not lead to it."""
        return self.root + self._report_path

    def __enter__(self) -> Self:
        super().__enter__()
        print(f"The report, for you alone: {self.report_url}", flush=True)
        return self

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self._clerk.shutdown()  # ratings that were on their way are still saved

    def _welcome(self, visitor: ot.Visitor) -> ot.App:
        tunable = self._build_tunable()
        Visit(tunable, self._study, self._clerk, visitor.key, visitor.can_vr)
        return tunable.app

    def _latest_report(self) -> bytes:
        with self._drawing:
            results = self._study.results()
            if len(results.ratings) != self._report[0]:
                self._report = len(results.ratings), report_elsewhere(results)
            return self._report[1]
