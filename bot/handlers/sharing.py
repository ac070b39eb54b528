"""Sharing a percentile without the weight: inline mode, and the Share button."""

from urllib.parse import quote, urlencode

from bot.handlers.asking import pressed_reading
from bot.outgoing import Button, Card, InlineAnswer, plain
from bot.reading import read
from bot.replies.answer import shareable_sentence
from bot.replies.respond import respond
from bot.visit import Visit


def offer_card(visit: Visit) -> None:
    lang, query_id = visit.lang, visit.event.query_id or ""
    answer = respond(visit.asker, read(visit.event.text, lang.code, today=visit.now.date())).answer
    if answer is None:
        visit.calls.append(InlineAnswer(query_id, hint=lang.label("Type height, weight, sex and age")))
        return
    title = lang.label("Share the percentile: {share}", share=lang.percent(answer.standing.percentile))
    description = lang.label("{place}. The weight is not shown.", place=answer.population.name(lang))
    visit.calls.append(
        InlineAnswer(query_id, Card(title, description, str(shareable_sentence(lang, answer))))
    )


def share(visit: Visit, argument: str) -> None:
    lang, response = visit.lang, respond(visit.asker, pressed_reading(argument))
    if response.answer is None:
        visit.tell(response.replies)
        return
    sentence = shareable_sentence(lang, response.answer)
    query = urlencode({"url": f"https://t.me/{visit.bot.username}", "text": plain(sentence)}, quote_via=quote)
    visit.reply(
        sentence, buttons=[[Button(lang.label("Send to a chat"), url=f"https://t.me/share/url?{query}")]]
    )
