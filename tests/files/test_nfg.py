import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.support import experiment, played, series
from workbench.commands import execute
from workbench.core.errors import InputError
from workbench.files.experiment_file import read_experiment, write_experiment
from workbench.files.games import game_of, read_game
from workbench.files.nfg import Game, nfg_text, parse_nfg, read_nfg, write_nfg
from workbench.files.sources import plan

HEAD = 'NFG 1 R "Haggling" { "Buyer" "Seller" }\n'
COUNTS = "{ 3 2 }\n"
LABELS = '{ { "Low" "Fair" "High" }\n{ "Take" "Leave" } }\n"A \\"small\\" game,\nin two lines"\n'
LISTED = "1 2 3 4 0 0\n5/2 -1e1 .5 +7. 1 2\n"
OUTCOMES = '{\n{ "a" 1, 2 }\n{ "" 3 4 }\n{ "c" 5/2, -1e1 }\n{ "c" 0.5,7 }\n}\n1 2 0 3 4 1\n'
TABLE = [[[1, 2], [2.5, -10]], [[3, 4], [0.5, 7]], [[0, 0], [1, 2]]]
SQUARE = HEAD + "{ 2 2 }\n"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "game.nfg"
    path.write_text(HEAD + LABELS + OUTCOMES)
    return path


@pytest.mark.parametrize("strategies", [COUNTS, LABELS])
@pytest.mark.parametrize("body", [LISTED, OUTCOMES])
def test_either_header_goes_with_either_body(strategies, body):
    assert parse_nfg(HEAD + strategies + body).payoffs.tolist() == TABLE


def test_the_first_players_strategy_changes_fastest():
    game = parse_nfg('NFG 1 D "" { "" "" "" } { 2 3 2 } ' + " ".join(map(str, range(36))))
    assert [game.payoffs[cell][0] for cell in [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 2, 1)]] == [3, 6, 18, 33]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(file, encoding):
    file.write_text((HEAD + LABELS + LISTED).replace("Buyer", "Käufer"), encoding, newline="\r\n")
    game = read_nfg(file)
    assert (game.players, game.comment) == (["Käufer", "Seller"], 'A "small" game,\nin two lines')
    assert game.payoffs.tolist() == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE + "1 2 3 4\n5 6 7\n\n", r"line 4: expected 8 payoffs \(2 for each of 2×2 cells\), but found 7"),
        (SQUARE + "1 2 3 4\n5 6 7 8\n9", "line 5: expected 8 payoffs .* but found 9"),
        (SQUARE + "1 2\nnan 4", "line 4: expected a payoff .* but found 'nan'"),
        (SQUARE + "1/0", "line 3: .* divides by zero"),
        (SQUARE + "1e999", "line 3: .* too large"),
        (SQUARE + "9" * 900 + "/1", "line 3: .* too large"),
        (SQUARE + '{ { "" 1 2 3 } }', "line 3: expected 2 payoffs .*outcome 1.* but found 3"),
        (SQUARE + '{ { "" 1 2 } }\n1 1 2 1', "line 4: expected the number of an outcome, from 0 to 1, but found '2'"),
        (SQUARE + '{ { "" 1 2 } }\n1 1 1', "line 4: expected 4 outcome numbers .* but found 3"),
        (SQUARE + '{ { "" 1 2 }', "line 3: .* but the file ends"),
        (SQUARE + "1 2 3 4 5 6 7 8 }", "line 3: expected the end of the file"),
        (SQUARE + '"no end\n1 2', "line 3: a quotation mark is never closed"),
        (HEAD + "{ 2 2 2 }", "line 2: expected } after the strategies of the 2 players"),
        (HEAD + "{ 2 0 }", "line 2: .* of player 2, from 1 to 100, but found '0'"),
        (HEAD + '{ { "a" } { } }', "line 2: there are no strategies of player 2"),
        ('NFG 1 R "" { "" "" "" } { 100 100 100 }', "line 1: the game has 1,000,000 cells; the limit is 100,000"),
        ('NFG 1 R "" { ' + '"" ' * 9 + "}", "line 1: there are too many players; the limit is 8"),
        ('NFG 1 R "" { "Alone" } { 2 } 1 2', "line 1: a game needs at least 2 players"),
        ('EFG 2 R "Tree"', "line 1: this is a game tree"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_malformed_file_gets_its_line_and_the_cause(file, text, message):
    file.write_text(text)
    with pytest.raises(InputError, match=f"game.nfg: {message}"):
        read_nfg(file)


@st.composite
def games(draw):
    sizes = draw(st.lists(st.integers(1, 3), min_size=2, max_size=4))
    texts = st.text('ab é{},"\\\n', max_size=5)
    numbers = st.floats(-1e12, 1e12) | st.fractions(-9, 9, max_denominator=30).map(float)
    payoffs = draw(arrays(float, (*sizes, len(sizes)), elements=numbers))
    actions = [[draw(texts) for _ in range(size)] for size in sizes]
    return Game(draw(texts), [draw(texts) for _ in sizes], actions, payoffs, draw(texts))


@seeded
@given(games())
def test_any_game_comes_back_exactly(game):
    back = parse_nfg(nfg_text(game))
    assert vars(back) | {"payoffs": back.payoffs.tolist()} == vars(game) | {"payoffs": game.payoffs.tolist()}


@seeded
@given(st.integers(0, 150), st.integers(0, 9), st.text('01 {}"\\/-e.\n', max_size=4))
def test_a_damaged_file_is_a_whole_game_or_is_refused_by_line(at, cut, inserted):
    text = HEAD + LABELS + OUTCOMES
    try:
        game = parse_nfg(text[:at] + inserted + text[at + cut :])
    except InputError as error:
        assert str(error).startswith("line ")
    else:
        assert game.payoffs.shape == (*map(len, game.actions), len(game.players))


def test_a_third_is_written_as_a_fraction():
    game = Game("", ["", ""], [["a"], ["b"]], np.array([[[1 / 3, 0.1]]]))
    assert nfg_text(game).endswith("\n1/3 0.1\n")


def test_an_experiment_reads_its_game_and_then_holds_it(file, tmp_path):
    source, copy = tmp_path / "a.toml", tmp_path / "b.toml"
    learners = '[[learners]]\ntype = "roth-erev"\nseats = 2\n'
    source.write_text(f'[environment]\ntype = "matrix-game"\nfile = "game.nfg"\n{learners}')
    write_experiment(read_experiment(source), copy)
    file.unlink()
    world = read_experiment(copy).make_environment()
    assert world.payoffs == TABLE
    offers = [(offer.role, offer.actions) for offer in world.offers()]
    assert offers == [("Buyer", ("Low", "Fair", "High")), ("Seller", ("Take", "Leave"))]
    source.write_text(f'[environment]\ntype = "matrix-game"\nfile = "game.nfg"\npayoffs = []\n{learners}')
    with pytest.raises(InputError, match="a.toml: file and payoffs both give the game"):
        read_experiment(source)


def test_set_replaces_a_demos_game_and_a_preset_takes_its_names_away(file):
    current = plan("roth-erev-ochs", None, {"environment.file": str(file)}).run.current
    assert (current.value("environment.payoffs"), current.value("environment.preset")) == (TABLE, "own")
    assert current.changed({"environment.preset": "chicken"}).make_environment().role_names() == ["Row", "Column"]


def test_a_file_of_three_players_gets_three_seats_and_is_exported_as_it_came(file, tmp_path):
    payoffs = np.arange(36.0).reshape(2, 3, 2, 3)
    write_nfg(Game("Three", ["A", "B", "C"], [["a", "b"], ["c", "c", "e"], ["f", "g"]], payoffs, "Why"), file)
    assert series(played(read_game(file).changed({"replicates": 1}), 2), "reward").shape == (1, 2)
    with pytest.raises(SystemExit, match="0"):
        execute(["export", str(file), str(tmp_path / "out.nfg")])
    assert (tmp_path / "out.nfg").read_text() == file.read_text()


def test_other_worlds_with_a_table_export_it_and_the_rest_say_why_not():
    dilemma = game_of(experiment({"type": "iterated-dilemma", "temptation": 7}, "tit-for-tat"))
    assert dilemma.payoffs.tolist() == [[[3, 3], [0, 7]], [[7, 0], [1, 1]]]
    assert game_of(experiment("tournament", "tit-for-tat")).payoffs[1, 0].tolist() == [5, 0]
    with pytest.raises(InputError, match="is not given by a table of payoffs"):
        game_of(experiment("onemax", "ga"))
