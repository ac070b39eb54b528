"""The reader against labelled messages: the model-labelled corpus beside this file, and the shared sample."""

from pathlib import Path

import pytest

from tests.reading.scoring import load, verdict

CORPUS = sorted((Path(__file__).parent / "corpus").glob("*.jsonl"))


def missed(rows, kind):
    return [row["text"] for row in rows if verdict(row) == kind]


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: path.stem)
def test_no_message_is_misread(path):
    assert missed(load(path), "misread") == []


def test_nearly_all_of_the_corpus_is_right():
    rows = [row for path in CORPUS for row in load(path)]
    assert len(rows) > 2500
    assert len(missed(rows, "missed")) <= 0.007 * len(rows)


def test_the_whole_sample_is_right(shared):
    rows = load(shared / "messages" / "typed.jsonl")
    assert [row["text"] for row in rows if verdict(row) != "right"] == []
