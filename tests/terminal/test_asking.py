"""`weighin ask` and `weighin explain`."""

import json

import pytest
from PIL import Image


def test_ask_gives_figures_and_a_plot_with_no_token(weighin, tmp_path):
    result = weighin("ask", "168 58 m 25", "--json", "--below", 8.5, "--plot", "me.jpg")
    answer = json.loads(result.stdout)
    assert (
        answer.items() >= {"status": "answer", "height_cm": 168, "weight_kg": 58, "population": "us"}.items()
    )
    assert 5 < answer["low"] < answer["percentile"] < answer["high"] < 13
    assert list(answer["p_below"]) == ["25", "50", "75", "8.5"]
    assert 0 < answer["p_below"]["8.5"] < 1
    assert min(Image.open(tmp_path / "me.jpg").size) >= 1000


def test_the_classic_analysis_of_vietnamese_men_matches_its_closed_form(weighin):
    result = weighin("explain", "168 58 m 25", "--population", "vn", "--below", 35, "--below", 40, "--json")
    figures = json.loads(result.stdout)
    assert figures["n"] == 383
    assert figures["intercept"] == pytest.approx(-86.32, abs=0.005)
    assert figures["slope"] == pytest.approx(0.8786, abs=0.0001)
    assert figures["sigma"] == pytest.approx(7.71, abs=0.005)
    # The rest is as exact as 10,000 draws allow.
    assert [figures[name] for name in ("percentile", "low", "high")] == pytest.approx(
        [33.6, 29.6, 37.6], abs=0.2
    )
    assert figures["p_below"]["35"] == pytest.approx(0.76, abs=0.015)
    assert figures["p_below"]["40"] == pytest.approx(0.999, abs=0.001)


def test_jsonl_answers_every_line_whatever_it_holds(weighin):
    lines = [
        json.dumps({"text": "рост 168 вес 58 ж 30", "lang": "ru"}),
        json.dumps({"text": "165 60 m 28", "lang": "es"}),
        json.dumps({"text": "310 80 m 30", "lang": None}),
        json.dumps({"text": "hi \ud83d"}),
        "not json",
        json.dumps({"text": "112 19 f 5", "lang": "id"}),
    ]
    result = weighin("ask", "--jsonl", stdin="\n".join(lines))
    statuses = [json.loads(line)["status"] for line in result.stdout.splitlines()]
    assert (result.returncode, statuses) == (0, ["answer", "ask", "refuse", "ignore", "refuse", "answer"])


@pytest.mark.parametrize(
    ("arguments", "variables", "advice"),
    [
        (["ask", "168 58 m"], {}, "What is the age"),
        (["ask", "168 5800 kg m 25"], {}, "from 5 to 640 kg"),
        (["ask", "168 58 m 25", "--population", "atlantis"], {}, "us-nlsy97"),
        (["ask", "168 58 m 45", "--population", "us-nlsy97"], {}, "United States [us]"),
        (["ask", "168 58 m 18", "--population", "mx"], {}, "Mexico (estimate) [mx-est]"),
        (["ask", "168 58 m 25", "--plot", "no/such/folder.jpg"], {}, "no/such/folder.jpg"),
        (["ask", "168 58 m 25"], {"DATABASE_URL": "mysql://db"}, "PostgreSQL address"),
        (["explain", "168 58 m 25", "--population", "jp", "--json"], {}, "national statistics"),
    ],
)
def test_bad_input_gets_one_message_that_says_what_to_do(weighin, arguments, variables, advice):
    result = weighin(*arguments, **variables)
    assert (result.returncode, result.stdout) == (1, "")
    assert advice in result.stderr
    assert "Traceback" not in result.stderr
