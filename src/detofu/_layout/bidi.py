"""Turn a line of Arabic or Hebrew from the order of the page into the order of reading."""

import re

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_RIGHT_TO_LEFT_RUN = re.compile(rf"[{_LETTERS}](?:[\W\d{_LETTERS}]*[{_LETTERS}])?")
_LEFT_TO_RIGHT_RUN = re.compile(
    rf"\d+(?:[.,:/]\d+)*|[^\W\d{_LETTERS}](?:[^{_LETTERS}]*[^\W{_LETTERS}])?"
)


def logical_order(line: str) -> str:
    if 2 * len(RIGHT_TO_LEFT.findall(line)) > sum(map(str.isalpha, line)):
        return _reversed(line)
    return _RIGHT_TO_LEFT_RUN.sub(lambda run: _reversed(run[0]), line)


def _reversed(text: str) -> str:
    """Numbers and Latin words inside it keep their order."""
    return _LEFT_TO_RIGHT_RUN.sub(lambda run: run[0][::-1], text[::-1])
