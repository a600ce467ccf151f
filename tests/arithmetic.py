"""Works out the LaTeX that an explanation shows, as a reader with a calculator would."""

import math
import re

FUNCTIONS = {
    "max": max,
    "min": min,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "sin": math.sin,
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "inf": math.inf,
}
WORDS = {r"\times": "*", r"\lt": "<", r"\le": "<=", r"\gt": ">", r"\mathrm{sign}": "sign", "^": "**", r"\infty": "inf"}


def worked_out(latex):
    """Anything but numbers and plain arithmetic, such as a symbol that was left in, raises an error."""
    while (start := latex.find(r"\frac{")) >= 0:
        depth, end = 1, start + len(r"\frac{")
        while depth:
            depth, end = depth + (latex[end] == "{") - (latex[end] == "}"), end + 1
        latex = f"{latex[:start]}{latex[start + 5 : end]}/{latex[end:]}"
    for word, python in WORDS.items():
        latex = latex.replace(word, python)
    latex = re.sub(r"\|(.*?)\|", r"abs(\1)", latex)
    return eval(latex.replace("\\", "").replace("{", "(").replace("}", ")"), {"__builtins__": {}}, FUNCTIONS)
