import pytest

from tests.support import experiment
from workbench.core.errors import InputError
from workbench.files import gallery
from workbench.files.experiment_file import read_experiment, write_experiment

TEXT = """title = "Größe – 5 €"
seed = 1
steps = 1000

[environment]
type = "matrix-game"
payoffs = [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]

[[learners]]
type = "roth-erev"
seats = 2
recency = 0.1

[[variants]]
name = "forgetful"
set = { "learners.0.recency" = 0.5 }
"""


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return read_experiment(tmp_path / "mine.toml")

    return from_text


def test_omitted_values_take_their_defaults(read):
    forgetful = read(TEXT).variant()
    assert (forgetful.replicates, forgetful.value("learners.0.recency")) == (1, 0.5)
    assert forgetful.value("learners.0.initial_strength") == 9


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(read, encoding):
    assert read(TEXT.replace("\n", "\r\n"), encoding) == read(TEXT)


def test_a_path_need_not_be_in_quotes(read):
    assert read(TEXT.replace('"learners.0.recency"', "learners.0.recency")).variant() == read(TEXT).variant()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("recency = 0.1", "recensy = 0.1", "learners.0: unknown roth-erev parameter 'recensy'; did you mean 'recency'"),
        ("recency = 0.1", "recency = 7", "learners.0: recency: must be from 0 to 1, not 7"),
        ("recency = 0.1", "recency = nan", "recency: must be a number"),
        ("recency = 0.1", "recency = true", "recency: must be a number"),
        ("recency = 0.1", "recency = 0,1", r"not valid TOML.*line 12"),
        ("= 0.5", "= -1", "variant 'forgetful': learners.0: recency: must be from 0 to 1"),
        ("learners.0.rec", "learners.3.rec", "numbered from 0 to 0"),
        ('"roth-erev"', '"roth erev"', "did you mean 'roth-erev'"),
        ("steps", "stepz", "did you mean 'steps'"),
        ("seed = 1", "seed = -1", "seed: must be greater than or equal to 0"),
        ("seed = 1", "replicates = 1000000000", "replicates: must be less than or equal to 1000000"),
        ("seats = 2", "seats = 3", "has 2 seats"),
        ("[environment]", "[world]", "unknown setting 'world'"),
        (", [1, 1]]]", "]]", "payoffs: row 2 needs 2 entries, but has 1"),
        ("[0, 5]", "[0]", "row 1, column 2 needs 2 payoffs"),
        ("[0, 5]", '[0, "x"]', "row 1, column 2: must be a number"),
        ("[[[3, 3], [0, 5]], [[5, 0], [1, 1]]]", "[]", "the table is empty"),
        ("[[[3, 3], [0, 5]], [[5, 0], [1, 1]]]", "[" * 5000 + "]" * 5000, "nested more than"),
        ("seed = 1", "a" + '.a."b"' * 50_000 + " = 1", "nested more than"),
        ("seed = 1", r'file = "C:\Users\loans.csv"', "write a path with /"),
        ("seed = 1", "#" * 2**22, "too large"),
        ("[[variants]]", '[[edits]]\nstep = 5\nset = { "learners.0.seats" = 1 }\n[[variants]]', "needs a restart"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(read, old, new, message):
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        read(TEXT.replace(old, new))


@pytest.mark.parametrize("name", gallery.ids())
def test_an_exported_demo_reads_back_the_same(name, tmp_path):
    write_experiment(gallery.demo(name), tmp_path / "copy.toml")
    copy = read_experiment(tmp_path / "copy.toml")
    for variant in copy.variant_names():
        assert copy.variant(variant).spelled_out() == gallery.demo(name).variant(variant).spelled_out()


@pytest.mark.parametrize(
    "whole", [{"learners.0": {"type": "roth-erev", "seats": 2}}, {"learners": [{"type": "roth-erev", "seats": 2}]}]
)
def test_a_value_set_inside_a_whole_model_survives_the_file(tmp_path, whole):
    variants = [{"name": "a", "set": whole | {"learners.0.recency": 0.7}}]
    write_experiment(experiment("matrix-game", {"type": "arthur", "seats": 2}, variants=variants), tmp_path / "a.toml")
    assert read_experiment(tmp_path / "a.toml").variant("a").value("learners.0.recency") == 0.7
