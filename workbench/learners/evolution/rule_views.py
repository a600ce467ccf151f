"""A classifier system's rules as a list and as a picture, and their answers to many inputs at once."""

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.examples import Data
from workbench.core.contracts.genomes import unpack
from workbench.core.views import Curves, Image, Listing, Scene, Shape, View
from workbench.learners.evolution.rule_book import RuleBook
from workbench.learners.evolution.thresholds import Thresholds, in_words

MOST_LISTED, MOST_DRAWN, MOST_SPELLED = 100, 48, 40


def _conditions(rules: RuleBook, chosen: Array, length: int) -> Array:
    """Rule × bit: 1 where it wants a 1, −1 where it wants a 0, and 0 where it does not care."""
    return 2 * unpack(rules.wanted[0, chosen], length).astype(np.float32) - unpack(rules.tested[0, chosen], length)


def forecasts(rules: RuleBook, thresholds: Thresholds, priors: Array, inputs: Array) -> Array:
    """Row × action, for the first replicate. A rule matches where all the bits that it tests agree with it."""
    live = np.flatnonzero(rules.copies[0])
    conditions = _conditions(rules, live, len(thresholds.source))
    signs = np.where(inputs[:, thresholds.source] > thresholds.level, np.float32(1), np.float32(-1))
    matches = signs @ conditions.T == np.abs(conditions).sum(axis=1)
    weights = (rules.fitness[0, live, None] + 1e-100) * (rules.action[0, live, None] == np.arange(len(priors)))
    sums, totals = np.hsplit(matches @ np.hstack([weights * rules.prediction[0, live, None], weights]), 2)
    return np.divide(sums, totals, out=np.tile(priors, (len(inputs), 1)), where=totals > 0)


def rule_views(rules: RuleBook, thresholds: Thresholds, data: Data) -> list[View]:
    length = len(thresholds.source)
    plain_bits = length == len(data.input_names) <= MOST_SPELLED and bool((thresholds.level == 0.5).all())
    mean, spread = data.target_scale()

    def commonest(most: int) -> Array:
        return np.argsort(-rules.copies[0], kind="stable")[: min(most, np.count_nonzero(rules.copies[0]))]

    def write() -> list[list[str]]:
        chosen, rows = commonest(MOST_LISTED), []
        for rule, condition in zip(chosen, _conditions(rules, chosen, length).astype(int), strict=True):
            action, prediction, error = rules.action[0, rule], rules.prediction[0, rule], rules.error[0, rule]
            if plain_bits:
                test = "".join("#10"[each] for each in condition)
            else:
                test = in_words(thresholds, data.input_names, condition != 0, condition > 0)
            if data.classes:
                numbers = f"{prediction:.2f}", f"{error:.2f}"
            else:
                numbers = f"{mean[action] + spread[action] * prediction:.5g}", f"{spread[action] * error:.3g}"
            rows.append([str(rules.copies[0, rule]), data.output_names[action], *numbers, test])
        return rows

    def draw() -> list[Shape]:
        conditions = _conditions(rules, commonest(MOST_DRAWN), length)
        conditions = conditions[np.lexsort(conditions.T[:MOST_SPELLED][::-1])]
        return [Image(conditions, (0, length), (0, len(conditions)), "signed", (-1, 1))]

    headings = ["Copies", *(("Answer", "Pays") if data.classes else ("Target", "Predicts")), "Error", "If"]
    ticks = {k + 0.5: name for k, name in enumerate(data.input_names)} if plain_bits else None
    listed = "The commonest first" + "; # matches either bit" * plain_bits
    drawn = "Blue wants a 1, orange a 0; blank matches either"
    frame = (0, length), (MOST_DRAWN, 0), ("Bit", "Commonest rules")
    return [
        Listing("Rules", headings, write, note=listed, rank=1),
        Scene("Conditions", draw, *frame, square=False, x_ticks=ticks, note=drawn, rank=3),
        Curves("Distinct rules", {"rules": "Distinct rules"}, "Rules", rank=3),
    ]
