import pytest
from numpy.testing import assert_equal

from inference.survey_files.errors import BadOptionError, KeptDataError
from inference.survey_files.options import ReadOptions
from inference.survey_files.packing import survey_from_bytes, survey_to_bytes


def test_options_from_words():
    words = ["male=1", 'Height="Body', 'length"', "weight-unit=LBS", "psu=School name"]
    assert ReadOptions.parse(words) == ReadOptions(
        male="1", height="Body length", weight_unit="lb", cluster="School name"
    )
    assert ReadOptions.parse([]) == ReadOptions()


@pytest.mark.parametrize("word", ["colour=red", "male", "male=", "=1", "height_unit=cubit"])
def test_bad_options(word):
    with pytest.raises(BadOptionError) as caught:
        ReadOptions.parse([word])
    assert caught.value.setting == word


@pytest.mark.parametrize("design", [{}, {"survey_weight": 1 / 3, "stratum": "a", "psu": range(60)}])
def test_a_survey_comes_back_from_bytes_exactly(read, people, design):
    survey = read(people.assign(**design)).survey
    assert_equal(vars(survey_from_bytes(survey_to_bytes(survey))), vars(survey))


def test_other_bytes_are_refused(read, people):
    packed = survey_to_bytes(read(people).survey)
    for data in (b"", packed[:17], packed[:-30], packed.replace(b"survey 1", b"survey 2")):
        with pytest.raises(KeptDataError):
            survey_from_bytes(data)
