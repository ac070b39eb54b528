"""The CPU that every other chat feature costs, on small and large data."""

from typing import NamedTuple

from benchmarks.speed.people import questions
from benchmarks.speed.seeding import SECRET_KEY, add_crowd, add_diary, transaction_in
from tests.standin import BotProcess, Telegram

REPEATS = 40  # under one person's flood limit


class Cost(NamedTuple):
    cpu_ms: float
    pictures: int


class Bench:
    def __init__(self, tg, bot):
        self.tg, self.bot = tg, bot

    def cost(self, act, items, pictures=1):
        """`act` waits for its own replies. The first item only warms up."""
        act(items[0])
        before = self.bot.cpu_seconds
        for item in items[1:]:
            act(item)
        return Cost(1000 * (self.bot.cpu_seconds - before) / (len(items) - 1), pictures)

    def askers(self, seed):
        return [(self.tg.user(language=each.language), each.text) for each in questions(REPEATS, seed)]

    def explain(self):
        def act(asker):
            user, text = asker
            assert user.ask(f"/explain {text} 🇺🇸").photo
            self.tg.wait_until(lambda: len(user.chat.messages) == 4, "the lesson")

        askers = [(user, text.rpartition(" ")[0]) for user, text in self.askers(4)]
        return self.cost(act, askers, pictures=3)

    def compare(self):
        def act(answered):
            user, reply = answered
            user.press(reply, 1)
            assert all(user.chat.next_message().photo for _ in range(2))

        return self.cost(act, [(user, user.ask(text)) for user, text in self.askers(5)], pictures=2)

    def inline(self):
        return self.cost(lambda asker: asker[0].inline(asker[1]).results[0], self.askers(6), pictures=0)

    def diary(self, command, days, pictures):
        user = self.tg.user()
        with transaction_in(self.bot) as tx:
            add_diary(tx, user.id, days)
        return self.cost(user.ask, [command] * REPEATS, pictures)

    def standings(self, members):
        group = self.tg.group()
        people = [self.tg.user(f"Member {number:03d}") for number in range(members)]
        invitation = people[0].ask("/challenge", group)
        for number, user in enumerate(people):
            user.follow(invitation)
            for text in ("/track 172 80 f 41", "/goal 78", f"/log {80 - number % 20 / 10}"):
                user.ask(text)
        return self.cost(
            lambda user: user.ask("/standings", group).photo.size_px, (people * REPEATS)[:REPEATS]
        )

    def guess(self):
        def act(user):
            game = user.ask("/guess", self.tg.group())
            user.press(game, 3)
            user.press(game, -1)
            game.chat.wait_for(lambda message: message.photo)

        return self.cost(act, [self.tg.user() for _ in range(REPEATS)])

    def reply(self, seed):
        return self.cost(lambda asker: asker[0].ask(asker[1]), self.askers(seed))


def measure():
    """Costs by name, and the bot's peak memory in MB after all of them."""
    with Telegram(keep_photos=False) as tg, BotProcess(tg, secret_key=SECRET_KEY) as bot:
        bench = Bench(tg, bot)
        for _ in range(3):
            bench.reply(seed=7)  # loads every language and population that the questions use
        costs = {"Reply": bench.reply(seed=8), "/explain": bench.explain(), "Compare": bench.compare()}
        costs |= {"Inline query": bench.inline(), "/guess, to its reveal": bench.guess()}
        for days in (10, 365, 3650):
            costs[f"/trend, {days:,} entries"] = bench.diary("/trend", days, pictures=1)
        for days in (10, 3650):
            costs[f"/log, {days:,} entries"] = bench.diary("/log 80.2", days, pictures=0)
        costs["/export, 3,650 entries"] = bench.diary("/export", 3650, pictures=0)
        for members in (5, 20, 200):
            costs[f"/standings, {members} members"] = bench.standings(members)
        with transaction_in(bot) as tx:
            add_crowd(tx, 100_000)
        costs["Reply, among 100,000 users"] = bench.reply(seed=9)
        costs["/log, among 100,000 users"] = bench.diary("/log 80.2", 10, pictures=0)
        return costs, bot.peak_memory_mb
