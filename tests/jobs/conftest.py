import json

import pytest
import spacy
from spacy.training import Example

from spacy_discourse import Dialogue
from spacy_discourse.docs import gold_doc


@pytest.fixture(scope="session")
def make_model(root, tmp_path_factory):
    """A pipeline that links each unit to the one before, with one label. It costs little."""

    def make_model(label):
        config = spacy.util.load_config(root / "configs/previous.cfg")
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        doc = gold_doc(nlp, Dialogue(0, [{"text": "a"}] * 2, [{"x": 0, "y": 1, "type": label}]))
        nlp.initialize(lambda: [Example(doc.copy(), doc)])
        nlp.to_disk(folder := tmp_path_factory.mktemp("model"))
        return folder

    return make_model


@pytest.fixture(scope="session")
def model(make_model):
    return make_model("Comment")


@pytest.fixture(scope="session")
def quick(model):
    """The options of a quick job."""
    return ["--model", str(model), "--no-segment"]


@pytest.fixture(scope="session")
def write_chats():
    """JSON Lines of conversations with five messages each."""

    def write_chats(path, count):
        def conversation(i):
            turns = [{"speaker": "ab"[k % 2], "text": f"word{i}x{k}?"} for k in range(5)]
            return json.dumps({"id": f"{path.stem}{i}", "messages": turns}) + "\n"

        path.write_text("".join(map(conversation, range(count))))
        return path

    return write_chats


@pytest.fixture(scope="session")
def shards_in():
    return lambda folder: {path.name: path.read_bytes() for path in sorted(folder.glob("part-*"))}
