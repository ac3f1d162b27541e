"""Answering the tables' questions: from shipped measurements, or else with a sweep's stages and cache."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fastinv.results.status import ACCIDENTS
from fastinv.runner.experiment import read_experiment
from fastinv.runner.plan import Request, plan
from fastinv.runner.scheduler import Scheduler
from fastinv.sim.simulation import Bench

from .catalogue import PAPERS
from .evidence import ROUTING_TARGET, Point, Question, Row
from .shipped import Key, key
from .simulating import no_input, one_input


@dataclass
class Measurer:
    scheduler: Scheduler
    shipped: Mapping[Key, Row]
    deadline: float | None
    _elaborated: dict[Point, Row] = field(default_factory=dict)

    def look_up(self, questions: Sequence[Question]) -> dict[Question, Row]:
        """The shipped rows of today's netlists. Finding their hashes is not subject to the deadline."""
        if self.shipped:
            points = dict.fromkeys(q.point for q in questions if q.point not in self._elaborated)
            rows = self._run([Question(point, "verify") for point in points], no_input, None)
            self._elaborated |= {question.point: row for question, row in rows.items()}
        return {
            q: self._shipped_row(q) or {"netlist_hash": self._hash(q.point), "stage": None} for q in questions
        }

    def measure(self, questions: Sequence[Question]) -> dict[Question, Row]:
        """The rows of what is not shipped, or met a limit there, as far as the deadline lets them get."""
        open_ones = [q for q in questions if not self._is_settled(q) and not q.missing_library]
        simulated = [q for q in open_ones if self._is_settled(Question(q.point, "verify"))]  # when shipped
        rows = self._run([q for q in open_ones if q not in simulated], one_input, self.deadline)
        rows |= self._run(simulated, no_input, self.deadline)
        return {q: row for q, row in rows.items() if row["stage"] == q.stage or not self._shipped_row(q)}

    def _hash(self, point: Point) -> str | None:
        return self._elaborated.get(point, {}).get("netlist_hash")

    def _shipped_row(self, question: Question) -> Row | None:
        return self.shipped.get(key(self._hash(question.point), question.stage, question.target))

    def _is_settled(self, question: Question) -> bool:
        return (row := self._shipped_row(question)) is not None and row["status"] not in ACCIDENTS

    def _run(
        self, questions: Iterable[Question], examine: Callable[[Bench], Row], deadline: float | None
    ) -> dict[Question, Row]:
        """Only stages are stored, and no rows: a point simulated on one input must not appear on a front."""
        scheduler, requests = self.scheduler, {question: _request(question) for question in questions}
        scheduler.flow = replace(scheduler.flow, examine=examine)
        scheduler.progress.stage_names = {"verify": "build" if examine is no_input else "run"}
        scheduler.run(list(requests.values()), keep=False, deadline=deadline)
        return {question: scheduler.stored_row(request) for question, request in requests.items()}


def _request(question: Question) -> Request:
    grid = {"design": question.point.name, "n": question.point.n, **dict(question.point.settings)}
    if question.target == ROUTING_TARGET:
        grid["synth"] = {"fill_carry": False}  # as in the shipped measurements, so that these can be repeated
        for paper in PAPERS.values():
            if options := paper.route_options.get(question.point):
                grid["route"] = options
    [request] = plan(read_experiment({"targets": [question.target], "stage": question.stage, "grid": [grid]}))
    return request
