import pandas as pd
import pytest

from inference.survey_files.options import ReadOptions
from inference.survey_files.reader import read_survey
from tests.inference.survey_files.samples import simulate


@pytest.fixture
def people():
    return simulate()


@pytest.fixture
def save(tmp_path):
    """Saves a frame, text or bytes under a name that says nothing of the format."""

    def save(content):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path = tmp_path / f"file{len(list(tmp_path.iterdir()))}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    def read(*contents, options=""):
        return read_survey(list(map(save, contents)), ReadOptions.parse(options.split()))

    return read


@pytest.fixture
def refusal(read):
    def refusal(kind, *contents, options=""):
        with pytest.raises(kind) as caught:
            read(*contents, options=options)
        return caught.value

    return refusal
