"""Telegram's HTML, after `parse_html` in TDLib's MessageEntity.cpp: far stricter than a browser."""

import re
from typing import NamedTuple

from .calls import bad_request, require

ENTITY_TYPES = {
    **dict.fromkeys(["b", "strong"], "bold"),
    **dict.fromkeys(["i", "em"], "italic"),
    **dict.fromkeys(["u", "ins"], "underline"),
    **dict.fromkeys(["s", "strike", "del"], "strikethrough"),
    **dict.fromkeys(["span", "tg-spoiler"], "spoiler"),
    **{tag: tag for tag in ["code", "pre", "blockquote"]},
    "a": "text_link",
    "tg-emoji": "custom_emoji",
    "tg-time": "date_time",
}
NAMED_CHARACTERS = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
CHARACTER = re.compile(r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));?")
TAG_NAME = re.compile(r"<(/?)([^\s>]*)")
ATTRIBUTE = re.compile(r"""\s+([^\s=>"']+)(?:\s*=\s*("[^"]*"|'[^']*'|[a-zA-Z0-9.-]+))?""")
TAG_END = re.compile(r"\s*>")


class Formatted(NamedTuple):
    text: str = ""
    entities: tuple = ()
    source: str = ""


def utf16_length(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def parse(source, parse_mode):
    if not parse_mode:
        return Formatted(source.strip(), (), source)
    require(parse_mode.lower() == "html", "unsupported parse_mode")
    reader = _Reader(source)
    reader.read()
    return Formatted(reader.text.strip(), tuple(reader.entities), source)


def _character(match):
    name, decimal, hexadecimal = match.groups()
    if name:
        return NAMED_CHARACTERS[name]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if 0 < code < 0x10FFFF else match[0]


class _Reader:
    def __init__(self, source):
        self.source = source
        self.position = 0
        self.text = ""
        self.entities = []
        self.open_tags = []

    def read(self):
        while tag := TAG_NAME.search(self.source, self.position):
            self._take_text(tag.start())
            (self._close if tag[1] else self._open)(tag, tag[2].lower())
        self._take_text(len(self.source))
        if self.open_tags:
            name = self.open_tags[-1][0]
            raise bad_request(
                f"can't parse entities: Can't find end tag corresponding to start tag \"{name}\""
            )

    def _take_text(self, end):
        self.text += CHARACTER.sub(_character, self.source[self.position : end])
        self.position = end

    def _check(self, condition, fault, detail=""):
        if not condition:
            offset = len(self.source[: self.position].encode())
            raise bad_request(f"can't parse entities: {fault} at byte offset {offset}{detail}")

    def _open(self, tag, name):
        self._check(tag.end() < len(self.source), "Unclosed start tag")
        self._check(name in ENTITY_TYPES, f'Unsupported start tag "{name}"')
        attributes = {}
        while attribute := ATTRIBUTE.match(self.source, tag.end()):
            attributes[attribute[1]] = CHARACTER.sub(_character, (attribute[2] or "").strip("\"'"))
            tag = attribute
        end = TAG_END.match(self.source, tag.end())
        self._check(end, "Unclosed start tag")
        is_bare_span = name == "span" and attributes.get("class") != "tg-spoiler"
        self._check(not is_bare_span, 'Tag "span" must have class "tg-spoiler"')
        self.open_tags.append((name, utf16_length(self.text), attributes))
        self.position = end.end()

    def _close(self, tag, name):
        self._check(self.open_tags, "Unexpected end tag")
        end = TAG_END.match(self.source, tag.end())
        self._check(end, "Unclosed end tag")
        opened, offset, attributes = self.open_tags.pop()
        self._check(name in {opened, ""}, "Unmatched end tag", f', expected "</{opened}>", found "</{name}>"')
        if length := utf16_length(self.text) - offset:
            link = {"url": attributes["href"]} if "href" in attributes else {}
            self.entities.append({"type": ENTITY_TYPES[opened], "offset": offset, "length": length, **link})
        self.position = end.end()
