"""Mixed updates whose replies can all be told apart, and the count of what became of them."""

import csv
import random
import re
from bisect import bisect
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import cycle, pairwise
from typing import NamedTuple

from bot.person import Person
from bot.replies.buttons import pack

UPDATES_PER_USER = 10
# Each of a user's updates carries the next of these weights, which its reply repeats.
_WEIGHTS = [f"{70.1 + 0.2 * step:.1f}" for step in range(UPDATES_PER_USER)]
_FIRST_WEIGHT = "70"


class Tally(NamedTuple):
    unanswered: int = 0
    lost: int = 0  # weigh-ins that were sent and are not in /export
    doubled: int = 0  # weigh-ins that are there more than once
    out_of_order: int = 0  # replies that came after the reply to a later update in their chat


def saved_weights(user):
    since = len(user.chat.messages)
    user.send("/export")
    files = user.tg.wait_until(
        lambda: len(sent := [m.document for m in user.chat.messages[since:] if m.document]) == 2 and sent,
        "the export",
        chat=user.chat,
    )
    user.chat.skip_unread()
    return [row["weight"] for row in csv.DictReader(files[0].data.decode().splitlines())]


def tracking_user(tg, **options):
    user = tg.user(**options)
    assert "Saved" in user.ask(f"/track 168 cm {_FIRST_WEIGHT} kg male 25").text
    return user


class Traffic:
    """A third each of questions, weigh-ins and button presses, from people who track their weight."""

    def __init__(self, tg, updates, seed=0):
        self.tg = tg
        self.users = [tracking_user(tg) for _ in range(updates // UPDATES_PER_USER)]
        turns = self.users * UPDATES_PER_USER
        random.Random(seed).shuffle(turns)
        self._turns = list(zip(turns, cycle([self._ask, self._weigh_in, self._press])))
        self._sent, self._logged, self._presses = defaultdict(list), defaultdict(list), []

    def send(self, count):
        for user, act in self._turns[:count]:
            weight = _WEIGHTS[len(self._sent[user])]
            self._sent[user].append(weight)
            act(user, weight)
        del self._turns[:count]

    def reply_count(self):
        """Without repeats."""
        return sum(len({message.text for message in user.chat.messages}) - 1 for user in self.users)

    def wait_answered(self, timeout):
        """Until all is answered, or the time is up; `tally` says which."""
        with suppress(AssertionError):
            self.tg.wait_until(self._is_answered, timeout=timeout)

    def tally(self):
        unanswered, lost, doubled, out_of_order = self._unanswered(), 0, 0, 0
        for user in self.users:
            saved = Counter(saved_weights(user))
            expected = Counter([_FIRST_WEIGHT, *self._logged[user]])
            lost += (expected - saved).total()
            doubled += (saved - expected).total()
            out_of_order += sum(a > b for (a, _), (b, _) in pairwise(self._replies(user)))
        return Tally(unanswered, lost, doubled, out_of_order)

    def repeats_by_fault(self, fault_times):
        """How many replies were sent again after each fault. The last figure is for those with no fault."""
        copies = defaultdict(list)
        for user in self.users:
            for weight, at in self._replies(user):
                copies[user, weight].append(at)
        for call in self.tg.calls_to("answerCallbackQuery"):
            copies[call.text("callback_query_id")].append(call.at)
        repeats = Counter(bisect(fault_times, at) for times in copies.values() for at in times[:-1])
        return [repeats[fault] for fault in range(len(fault_times) + 1)]

    def _ask(self, user, weight):
        user.send(f"168 cm {weight} kg male 25")

    def _weigh_in(self, user, weight):
        self._logged[user].append(weight)
        user.send(f"/log {weight}")

    def _press(self, user, weight):
        data = f"in:us:{pack(Person(168, float(weight), 'male', 25))}"
        self._presses.append(user.press_data(user.chat.messages[0], data, wait=False))

    def _replies(self, user):
        found = (
            (re.search(r"(\d+\.\d)\skg", message.text), message.at) for message in user.chat.messages[1:]
        )
        return [(weight[1], at) for weight, at in found if weight]

    def _unanswered(self):
        missing = (set(sent) - dict(self._replies(user)).keys() for user, sent in self._sent.items())
        return sum(map(len, missing)) + sum(not press.answered_at for press in self._presses)

    def _is_answered(self):
        is_possible = all(len(user.chat.messages) > len(sent) for user, sent in self._sent.items())
        return is_possible and not self._unanswered()
