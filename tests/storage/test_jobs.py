"""The queue's rules, checked against a plain model of it and under real concurrency."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import count
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from storage import jobs
from storage.jobs import LEASE_SECONDS, LostClaimError, NewJob

LANES = "abc"


@dataclass
class Expected:
    lane: str
    number: int
    subject: str | None
    due_at: float
    is_claimed: bool = False
    id: int | None = None


def number_in(job):
    return msgspec.msgpack.decode(job.payload)


class Queue(RuleBasedStateMachine):
    def __init__(self, database, clock):
        super().__init__()
        self.database, self.clock = database, clock
        self.expected, self.claimed, self.numbers = [], [], count()
        self.run(lambda tx: tx.execute(jobs.jobs.delete()))

    def run(self, work, *arguments):
        with self.database.transaction() as tx:
            return work(tx, *arguments)

    def model_of(self, job):
        return next((each for each in self.expected if each.id == job.id), None)

    @rule(lane=st.sampled_from(LANES), delay=st.sampled_from([0, 0, 5]), subject=st.sampled_from([None, "s"]))
    def add(self, lane, delay, subject):
        number = next(self.numbers)
        self.run(jobs.add, [NewJob(lane, number, delay, subject)])
        alike = [each for each in self.expected if subject and (each.lane, each.subject) == (lane, subject)]
        superseded = [each for each in alike if not each.is_claimed]
        for each in superseded:
            each.number = number
        if not superseded:
            self.expected.append(Expected(lane, number, subject, self.clock.now + delay))

    @rule(most=st.integers(1, 3))
    def only_the_oldest_due_heads_of_lanes_are_claimed(self, most):
        heads = {each.lane: each for each in reversed(self.expected)}.values()
        due = [each for each in self.expected if each in heads and each.due_at <= self.clock.now][:most]
        claimed = self.run(jobs.claim, most)
        assert list(map(number_in, claimed)) == [each.number for each in due]
        for each, job in zip(due, claimed, strict=True):
            each.id, each.is_claimed, each.due_at = job.id, True, self.clock.now + LEASE_SECONDS
        self.claimed += claimed

    @rule(seconds=st.sampled_from([1, LEASE_SECONDS - 1, LEASE_SECONDS]))
    def wait(self, seconds):
        self.clock.now += seconds

    @precondition(lambda self: self.claimed)
    @rule(data=st.data())
    def a_job_is_completed_once_however_often_it_was_claimed(self, data):
        job = data.draw(st.sampled_from(self.claimed))
        if each := self.model_of(job):
            self.run(jobs.complete, job)
            self.expected.remove(each)
        else:
            for step in (jobs.complete, lambda tx, job: jobs.count_for(tx, job, "a")):
                with pytest.raises(LostClaimError):
                    self.run(step, job)

    @precondition(lambda self: self.claimed)
    @rule(data=st.data())
    def renewing_extends_a_lease_but_not_a_pause(self, data):
        job = data.draw(st.sampled_from(self.claimed))
        self.run(jobs.renew, [job.id])
        if (each := self.model_of(job)) and each.is_claimed:
            each.due_at = self.clock.now + LEASE_SECONDS

    @precondition(lambda self: self.claimed)
    @rule(data=st.data(), seconds=st.sampled_from([1, 30]))
    def postpone(self, data, seconds):
        job = data.draw(st.sampled_from(self.claimed))
        self.run(jobs.postpone, job, seconds)
        if each := self.model_of(job):
            each.is_claimed, each.due_at = False, self.clock.now + seconds

    @rule()
    def a_restart_ends_leases_but_not_pauses(self):
        self.run(jobs.release_all)
        for each in self.expected:
            if each.is_claimed:
                each.is_claimed, each.due_at = False, 0

    @invariant()
    def nothing_is_lost(self):
        in_first_lane = sum(each.lane == LANES[0] for each in self.expected)
        assert self.run(jobs.backlog, LANES[0]) == (in_first_lane, len(self.expected))


def test_the_queue_keeps_order_and_leases(database, monkeypatch):
    clock = SimpleNamespace(now=1_000)
    monkeypatch.setattr(jobs, "time", SimpleNamespace(time=lambda: clock.now))
    run_state_machine_as_test(
        lambda: Queue(database, clock), settings=settings(max_examples=25, stateful_step_count=40)
    )


def test_rival_workers_do_each_job_once_and_each_lane_in_order(database):
    done, total = [], 120
    with database.transaction() as tx:
        jobs.add(tx, [NewJob(str(number % 5), number) for number in range(total)])

    def work(_):
        while len(done) < total:
            with database.transaction() as tx:
                claimed = jobs.claim(tx, 2)
            for job in claimed:
                done.append(number_in(job))
                with database.transaction() as tx:
                    jobs.complete(tx, job)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, range(3)))
    for lane in range(5):
        assert [number for number in done if number % 5 == lane] == list(range(lane, total, 5))


def test_a_job_cannot_overtake_one_that_is_still_being_added_to_its_lane(database):
    has_begun = threading.Event()

    def add_second():
        with database.transaction() as tx:
            has_begun.set()
            jobs.add(tx, [NewJob("lane", 2)])

    with ThreadPoolExecutor() as pool, database.transaction() as tx:
        jobs.add(tx, [NewJob("lane", 1)])
        second = pool.submit(add_second)
        has_begun.wait()
        assert wait([second], timeout=0.5).not_done
    second.result()
    with database.transaction() as tx:
        assert list(map(number_in, jobs.claim(tx, 2))) == [1]
