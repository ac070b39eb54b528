"""A challenge in its group: /challenge, /standings, /leave, and what happens by the clock."""

from dataclasses import replace
from datetime import timedelta

from markupsafe import Markup

from bot.errors import UserError
from bot.games import reminders
from bot.games.common import Venue, announce, held, held_here, token_of
from bot.games.scoring import Challenge, Member
from bot.games.standings import standings
from bot.language import Language, translatable
from bot.outgoing import Keyboard, button
from bot.replies import phrases
from bot.visit import Turn, Visit
from storage import games, timers
from storage.games import Game
from storage.timers import Timer

USUAL_WEEKS, MOST_WEEKS = 4, 26
WEEK = timedelta(weeks=1)
LAST_CALL = timedelta(days=1)
# After an outage, weigh-ins sent before the deadline are still on their way in when it is noticed.
CATCHING_UP = timedelta(seconds=4)

WEEKLY_TIMER, LAST_CALL_TIMER, RESULT_TIMER = "challenge week", "challenge last call", "challenge result"

_NONE_HERE = translatable("There is no challenge here now. Start one with /challenge.")
_WEEKS = {str(weeks): weeks for weeks in range(1, MOST_WEEKS + 1)}
# How the word begins in each language, so that "3 months" is not taken for three weeks.
_WEEK_WORDS = ("w", "tu", "нед", "sem", "ming", "pekan")


def challenge(visit: Visit, text: str) -> None:
    lang, game = visit.lang, held_here(visit, Challenge)
    if text.lower() in ("end", "stop"):
        _end_early(visit, game)
    elif game:
        running = lang.say("This group has a challenge already.")
        visit.reply(phrases.paragraphs(running, _rules(lang, game.state)), buttons=_buttons(visit, game))
    else:
        game = _start(visit, _weeks_in(text))
        visit.reply(_rules(lang, game.state), buttons=_buttons(visit, game))


def show_standings(visit: Visit, _: str) -> None:
    found = games.in_chat(visit.tx, visit.event.chat_id, Challenge)
    if not found:
        raise UserError(_NONE_HERE)
    members = games.records(visit.tx, found[0].id, Member).values()
    text, picture = standings(visit.lang, found[0].state, members, visit.lang.label("Standings"))
    visit.reply(text, photo=picture, buttons=_join_row(visit, visit.lang, found[0]))


def leave(visit: Visit, _: str) -> None:
    here = games.in_chat(visit.tx, visit.event.chat_id, Challenge)
    # Held, or a weigh-in being scored just now would put the person back.
    _leave(visit, [game.id for game in here if games.hold(visit.tx, game.id, Challenge)])


def leave_pressed(visit: Visit, token: str) -> None:
    _leave(visit, [held(visit, token, Challenge).id])


def end_pressed(visit: Visit, argument: str) -> None:
    token, _, answer = argument.partition(":")
    lang, game = visit.lang, held(visit, token, Challenge)
    if answer == "yes":
        _end_early(visit, game)
    else:
        _require_right_to_end(visit, game)
        confirm = button(lang.label("Yes, end it"), "end", token, "yes")
        visit.reply(lang.say("End the challenge now, and post its result?"), buttons=[[confirm]])


def on_week(turn: Turn, game_id: int) -> None:
    """However many weeks were missed, it does only what is due now."""
    if not (game := games.hold(turn.tx, game_id, Challenge)):
        return
    state, lang = game.state, game.state.venue.lang
    if turn.now >= state.ends_at:
        timers.schedule(turn.tx, Timer(RESULT_TIMER, game_id), turn.now + CATCHING_UP)
        return
    weeks_done = (turn.now - state.starts_at) // WEEK
    timers.schedule(turn.tx, Timer(WEEKLY_TIMER, game_id), state.starts_at + (weeks_done + 1) * WEEK)
    members = games.records(turn.tx, game_id, Member)
    title = lang.label("Standings after week {number}", number=weeks_done)
    text, picture = standings(lang, state, members.values(), title)
    announce(turn, game, text, photo=picture, buttons=_join_row(turn, lang, game))
    if turn.now < state.ends_at - LAST_CALL:
        reminders.remind(turn, state, members)


def on_last_call(turn: Turn, game_id: int) -> None:
    game = games.hold(turn.tx, game_id, Challenge)
    if game and turn.now < game.state.ends_at:
        reminders.remind(turn, game.state, games.records(turn.tx, game_id, Member))


def on_result(turn: Turn, game_id: int) -> None:
    if game := games.hold(turn.tx, game_id, Challenge):
        _finish(turn, game)


def _weeks_in(text: str) -> int:
    first, *rest = text.split() or [str(USUAL_WEEKS)]
    if first not in _WEEKS or len(rest) > 1 or (rest and not rest[0].lower().startswith(_WEEK_WORDS)):
        raise UserError(
            translatable("Give a number of weeks from 1 to {most}, like <code>/challenge 4</code>."),
            most=MOST_WEEKS,
        )
    return _WEEKS[first]


def _start(visit: Visit, weeks: int) -> Game[Challenge]:
    starter = visit.event.sender
    state = Challenge(Venue.of(visit), visit.now, visit.now + weeks * WEEK)
    game = games.start(visit.tx, visit.event.chat_id, state, starter.id if starter else None)
    timers.schedule(visit.tx, Timer(WEEKLY_TIMER, game.id), state.starts_at + WEEK)
    timers.schedule(visit.tx, Timer(LAST_CALL_TIMER, game.id), state.ends_at - LAST_CALL)
    return game


def _leave(visit: Visit, game_ids: list[int]) -> None:
    user_id = visit.sender.id
    if not sum(games.remove_player(visit.tx, game_id, user_id) for game_id in game_ids):
        raise UserError(translatable("You are not in that challenge."))
    visit.reply(visit.lang.say("You have left the challenge. Your weigh-ins stay private, and yours."))


def _end_early(visit: Visit, game: Game[Challenge] | None) -> None:
    if not game:
        raise UserError(_NONE_HERE)
    _require_right_to_end(visit, game)
    _finish(visit, game._replace(state=replace(game.state, ends_at=min(visit.now, game.state.ends_at))))


def _require_right_to_end(visit: Visit, game: Game[Challenge]) -> None:
    if not (visit.is_group_admin or visit.sender.id == game.starter_id):
        raise UserError(translatable("Only whoever started the challenge, or a group admin, can end it."))


def _finish(turn: Turn, game: Game[Challenge]) -> None:
    lang, members = game.state.venue.lang, games.records(turn.tx, game.id, Member).values()
    text, picture = standings(lang, game.state, members, lang.label("Final result"), is_final=True)
    announce(turn, game, text, photo=picture)
    games.delete(turn.tx, game.id)
    for kind in (WEEKLY_TIMER, LAST_CALL_TIMER, RESULT_TIMER):
        timers.cancel(turn.tx, Timer(kind, game.id))


def _rules(lang: Language, state: Challenge) -> Markup:
    return phrases.paragraphs(
        phrases.lines(
            lang.say_count(
                "<b>A challenge of {count} week</b>",
                "<b>A challenge of {count} weeks</b>",
                (state.ends_at - state.starts_at) // WEEK,
            ),
            reminders.deadline_sentence(lang, state),
        ),
        lang.say(
            "Adults can join until halfway. You set your own goal in private, to lose, gain or hold, and "
            "weigh in there. The group sees only how far each has come toward their own goal, never a "
            "weight. Going faster than 1% a week, or past your goal, earns nothing."
        ),
        lang.say("/standings shows how it is going, and /leave takes you out."),
    )


def _buttons(visit: Visit, game: Game[Challenge]) -> Keyboard:
    end = button(visit.lang.label("End the challenge"), "end", token_of(game))
    return [*_join_row(visit, visit.lang, game), [end]]


def _join_row(turn: Turn, lang: Language, game: Game[Challenge]) -> Keyboard:
    if turn.now > game.state.joining_ends_at:
        return []
    return [[turn.start_button(lang.label("Join in private"), "join", token_of(game))]]
