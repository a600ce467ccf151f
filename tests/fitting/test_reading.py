import numpy as np
import pytest

from tests.fitting.subjects import GAME, HEADER, PAYOFFS, pair, planned
from tests.support import experiment
from workbench.core.errors import InputError
from workbench.engine.fitting.reading import read_people
from workbench.files import gallery

UNNAMED = {"type": "matrix-game", "payoffs": PAYOFFS}


def read(text, setup=None, **plan):
    return read_people(planned(setup or pair(), text, **plan))[0]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"{HEADER} 1,0,1,0,1 1,0,2,1,1 2,1,1,1,0 2,1,2,1,1", {}),
        (f"{HEADER} 2,1,2,1.0,1 1,0,2,1,1 2,1,1,1,0 1,0,1,0,1", {}),
        ("SubjectID,Role,Period,Choice,OtherMove a,row,0,U,r a,row,1,d,R b,column,0,r,u b,Column,1,r,d", {}),
        (
            "pair,player,role,round,action,payoff 1,1,1,1,1,1 1,1,1,2,2,2 1,2,2,1,2,3 1,2,2,2,2,1",
            {"codes": {"action": ["1", "2"]}},
        ),
        ("pair,round,row_up,col_left 1,1,1,0 1,2,0,0", {}),
        ("pair,round,row_x,col_x,row_payoff,col_payoff 1,1,1,0,1,3 1,2,0,0,2,1", {"setup": pair(game=UNNAMED)}),
        (
            "g,t,x,y 1,1,n,s 1,2,s,s",
            {"columns": {"group": "g", "action.0": "X", "action.1": "y"}, "codes": {"action": ["n", "s"]}},
        ),
    ],
)
def test_one_pair_however_it_is_written(text, options):
    people = read(text, **options)
    row, column = people.subjects
    assert [each.ravel().tolist() for each in (row.action, row.others, column.action, column.others)] == [
        [0, 1],
        [1, 1],
        [1, 1],
        [0, 1],
    ]
    assert people.describe() == "4 choices by 2 subjects in 1 pair"


def test_the_guess_is_shown():
    _, notes = read_people(planned(pair(), "pair,round,row_up,col_left 1,1,1,0 1,2,0,0"))
    assert notes[0].splitlines()[:2] == [
        "Columns: group = pair, round = round, action.0 = row_up, action.1 = col_left.",
        "Codes of action.0: 1 = Up, 0 = Down.",
    ]


def test_one_player_of_a_pairs_table():
    columns = {"subject": "pair", "action": "row_x", "partner_action": "col_x"}
    text = "pair,round,row_x,col_x,row_payoff 1,1,1,0,1 1,2,0,0,2"
    [row] = read(text, pair(game=UNNAMED), columns=columns).subjects
    assert (row.role, row.action.ravel().tolist(), row.others.ravel().tolist()) == (0, [0, 1], [1, 1])


def test_people_who_met_are_one_unit():
    rows = "1,1,0,1 2,1,1,1 3,2,0,1 4,2,1,1 5,3,0,1 6,3,1,1 1,4,0,2 4,4,1,2 3,5,0,2 2,5,1,2 5,6,0,2 6,6,1,2"
    people = read("subject,pair,role,round,action,partner_action " + " ".join(f"{row},0,0" for row in rows.split()))
    assert [each.unit.tolist() for each in people.subjects] == [[0, 0, 1], [0, 0, 1]]


@pytest.mark.parametrize(
    ("text", "plan", "message"),
    [
        (f"{HEADER},payoff 1,0,1,0,0,4 1,0,2,1,1,3", {}, "row 3, column 6 .*'3' disagrees .* 2 for Down against Right"),
        (f"{HEADER},payoff 1,0,1,1,1,4 1,0,2,0,0,2", {}, "row 2, column 6 .*disagrees"),
        ("round,action,payoff 1,0,4 2,0,2", {}, "row 3, column 3 .* 4 or 1 for Up"),
        (f"{HEADER} 1,0,1,0,0 1,0,3,1,1", {}, "row 3, column 3 .*round 2 is missing"),
        (f"{HEADER} 1,0,1,0,0 2,0,2,1,1", {}, "row 3, column 3 .*round 1 is missing"),
        (f"{HEADER} 1,0,1,0,0 1,0,2,0,0 1,0,1,1,1", {}, "row 4, column 3 .*repeats .* row 2"),
        (f"{HEADER} 1,0,1,0,0 1,0,2,2,0", {}, "row 3, column 4 .*'2' is the code of no action; the codes are 0, 1"),
        (f"{HEADER} 1,0,1,0,0 1,0,2,,0", {}, "row 3, column 4 .*is empty"),
        (f"{HEADER} 1,0,1,0,0 2,5,1,0,0", {}, "row 3, column 2 .*code of no role"),
        (f"{HEADER} 1,0,1,0,0 1,0,1.5,0,0", {}, "row 3, column 3 .*whole number"),
        (f"{HEADER} 1,0,1,0,0 1,0,two,0,0", {}, "row 3, column 3 .*'two' is not a number"),
        ("subject,round,action 1,1,0", {}, "no column is taken for partner_action or payoff"),
        (f"{HEADER} 1,0,1,0,0", {"columns": {"round": "rund"}}, "unknown column 'rund'; did you mean 'round'"),
        (f"{HEADER} 1,0,1,0,0", {"columns": {"acton": "action"}}, "did you mean 'action'"),
        (f"{HEADER} 1,0,1,0,0", {"codes": {"action": ["1", "1.0"]}}, "needs 2 different codes"),
        ("block,share.0.0 1,0.5 2,55", {}, "row 3, column 2 .*share from 0 to 1"),
        ("block,share.0.0 1,0.5 3,0.5", {}, "row 3, column 1 .*block 2 is missing"),
        ("block,share.0.0 1,0.5 1,0.5", {}, "row 3, column 2 .*same game, block and action as row 2"),
        ("block,share.0.0,share.0.1 1,0.5,0.5 2,0.5,0.2", {}, "row 3, column 3 .*add up to 1"),
    ],
)
def test_faults_are_named(text, plan, message):
    with pytest.raises(InputError, match=f"^people.csv: .*{message}"):
        read(text, **plan)


def test_a_bandits_payoffs_keep_to_its_bounds():
    with pytest.raises(InputError, match=r"row 3.*from 0 to 1"):
        read("trial,arm,reward 1,0,1 2,1,10", experiment("bandit", "softmax"))


@pytest.mark.parametrize(
    "text",
    [
        "block,share.0.0,share.1.1 1,0.5,0.25 2,0.25,",
        "round,role,action,share 500,Row,Up,50% 500,Column,Right,25% 1000,Row,Down,75%",
    ],
)
def test_mean_play(text):
    row, column = read(text, pair(game=GAME)).plays
    assert row.edges.tolist() == [0, 500, 1000]
    assert row.mean().tolist() == [[0.5, 0.5], [0.25, 0.75]]
    np.testing.assert_array_equal(column.mean(), [[0.75, 0.25], [np.nan, np.nan]])


def test_a_game_column_names_variants():
    people = read("game,share.0.0 3,0.2 1,0.1", gallery.demo("fit-selten-chmura"))
    assert [(people.games[play.game].name, play.mean()[0, 0]) for play in people.plays] == [("1", 0.1), ("3", 0.2)]
