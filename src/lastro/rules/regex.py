"""Respells an ECMA-262 pattern so that every engine gives the same verdict.

Engines disagree on `\\d`, `\\s`, `.`, `$` and more, so each is written out as the characters that it stands for.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from lastro.messages import LastroError, Message

# `backtracking` is Python's with look-around and back-references, which not every engine has.
Flavor: TypeAlias = Literal["re2", "postgres", "python", "java", "backtracking"]
Ranges: TypeAlias = tuple[tuple[int, int], ...]

MAX_REPEAT = 1000  # RE2's limit
_POSTGRES_MAX_REPEAT = 255
_JAVA_FRAMES = 3600  # about half of what a default stack holds
_LAST_CHARACTER = 0x10FFFF

_DIGITS: Ranges = ((0x30, 0x39),)
_WORD: Ranges = ((0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A))
_SPACES: Ranges = (
    (0x09, 0x0D), (0x20, 0x20), (0xA0, 0xA0), (0x1680, 0x1680), (0x2000, 0x200A), (0x2028, 0x2029), (0x202F, 0x202F),
    (0x205F, 0x205F), (0x3000, 0x3000), (0xFEFF, 0xFEFF),
)  # fmt: skip
_LINE_ENDS: Ranges = ((0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029))
_SHORTHANDS = {"d": _DIGITS, "w": _WORD, "s": _SPACES}
_CONTROLS = {"t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "0": 0}
_POSIX = {
    "alpha": "A-Za-z", "digit": "0-9", "alnum": "A-Za-z0-9", "upper": "A-Z", "lower": "a-z", "space": r"\s",
    "xdigit": "0-9A-Fa-f", "punct": r"!-/:-@\[-`{-~",
}  # fmt: skip
# Only RE2's own `\b` takes `é` for no letter, as ECMA-262 does.
_LOOKING = ("(?:(?<=W)(?!W)|(?<!W)(?=W))", "(?:(?<=W)(?=W)|(?<!W)(?!W))")
_CODE = re.compile(r"x([0-9A-Fa-f]{2})|u([0-9A-Fa-f]{4})|[ux]\{([0-9A-Fa-f]{1,6})\}")
_REPEAT = re.compile(r"(?:[*+?]|\{([0-9]{1,9})(,([0-9]{0,9}))?\})\??")
_GROUP = re.compile(r"\((\?(?:[:=!]|<[=!]|P?<[A-Za-z_][A-Za-z0-9_]*>))?")
_ASSERTION = re.compile(r"[$^]|\\[bBAZz]")
_BACK_REFERENCE = re.compile(r"\\[1-9]")
_CATEGORY = re.compile(r"[pP](\{[A-Za-z_]+\}|[A-Z])")
_POSIX_CLASS = re.compile(rf"\[:({'|'.join(_POSIX)}):\]")
_RANGE_DASH = re.compile(r"-(?=[^\]])")
_ENDS = {"python": r"\Z", "backtracking": r"\Z", "java": r"\z"}  # their `$` also matches before a final line break
_IGNORE_CASE = "(?i)"  # not ECMA-262, but common in contracts and clear in meaning


class Search(NamedTuple):
    """The text must, or must not, hold a match of the pattern."""

    pattern: str
    wanted: bool = True


def searches(pattern: str) -> list[Search]:
    """Plain patterns that together mean the same. RE2 has no look-ahead, but `^(?=A)(?!B)C` is three searches."""
    flags = _IGNORE_CASE if pattern.startswith(_IGNORE_CASE) else ""
    rest, found = pattern.removeprefix(flags), []
    while rest.startswith(("^(?=", "^(?!")):
        end = _Respeller(rest, "re2").end_of_group(1)
        found.append(Search(f"{flags}^(?:{rest[4 : end - 1]})", wanted=rest[3] == "="))
        rest = "^" + rest[end:]
    if found and _Respeller(rest, "re2").has_alternatives():
        raise _unsupported("(?=")
    found.append(Search(flags + rest))
    for search in found:
        respell(search.pattern, "re2")
    return found


@lru_cache(maxsize=4096)
def respell(pattern: str, flavor: Flavor) -> str:
    flags = _IGNORE_CASE if pattern.startswith(_IGNORE_CASE) else ""
    try:
        spelled = _Respeller(pattern.removeprefix(flags), flavor).whole()
    except RecursionError:
        raise _broken(Message("regex.too_deep")) from None
    return ("(?iu)" if flags and flavor == "java" else flags) + spelled  # Java's `i` alone is for ASCII


@lru_cache(maxsize=4096)
def longest_for_java(pattern: str) -> int | None:
    """The length of text that is safe. Java goes deeper into its stack each time it repeats a group that varies."""
    respeller = _Respeller(pattern.removeprefix(_IGNORE_CASE), "java")
    respeller.whole()
    return _JAVA_FRAMES // (2 + 4 * respeller.repeated_groups) if respeller.repeated_groups else None


def escape(text: str) -> str:
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


def _broken(problem: Message) -> LastroError:
    return LastroError(Message("regex.broken", problem=problem))


def _unsupported(construct: str) -> LastroError:
    return LastroError(Message("regex.unsupported", construct=construct))


def _complement(ranges: Ranges, first: int) -> Ranges:
    starts = [first, *(high + 1 for _, high in ranges)]
    ends = [*(low - 1 for low, _ in ranges), _LAST_CHARACTER]
    return tuple(zip(starts, ends, strict=True))


@cache
def _category(escape: str) -> Ranges:
    """The characters of `p{Lu}` or `P{L}`, for the engines that do not know Unicode's categories."""
    name = escape[1:].strip("{}")
    ranges: list[tuple[int, int]] = []
    codes = range(1, _LAST_CHARACTER + 1)
    for is_in, run in groupby(codes, lambda code: unicodedata.category(chr(code)).startswith(name)):
        members = list(run)
        ranges += [(members[0], members[-1])] * (is_in == (escape[0] == "p"))
    if not ranges or ranges == [(1, _LAST_CHARACTER)]:  # a script, such as `Latin`
        raise _unsupported("\\" + escape)
    return tuple(ranges)


class _Respeller:
    def __init__(self, pattern: str, flavor: Flavor) -> None:
        self._pattern = pattern
        self._flavor = flavor
        self._first = 0 if flavor == "backtracking" else 1  # not every engine's text can hold U+0000
        self._at = 0
        self._choices = 0  # the alternatives and the repeats of varying count, so far
        self._groups = 0
        self.repeated_groups = 0  # the most inside one free repeat that has choices

    def whole(self) -> str:
        spelled = self._alternatives()
        if self._at < len(self._pattern):
            raise _broken(Message("regex.unopened"))
        return spelled

    def end_of_group(self, start: int) -> int:
        self._at = start + len("(?=")
        self._alternatives()
        self._close_group()
        return self._at

    def has_alternatives(self) -> bool:
        self._sequence()
        return self._ahead() == "|"

    def _ahead(self) -> str:
        return self._pattern[self._at : self._at + 1]

    def _take(self, shape: re.Pattern[str]) -> re.Match[str] | None:
        if match := shape.match(self._pattern, self._at):
            self._at = match.end()
        return match

    def _skip(self, mark: str) -> bool:
        if is_there := self._pattern.startswith(mark, self._at):
            self._at += len(mark)
        return is_there

    def _alternatives(self) -> str:
        branches = [self._sequence()]
        while self._skip("|"):
            self._choices += 1
            branches.append(self._sequence())
        return "|".join(branches)

    def _sequence(self) -> str:
        terms = []
        while self._ahead() not in ("", "|", ")"):
            choices, groups = self._choices, self._groups
            terms.append(
                self._assertion() or self._repeated(self._atom(), (self._groups - groups) * (self._choices > choices))
            )
        return "".join(terms)

    def _assertion(self) -> str:
        match = self._take(_ASSERTION)
        if match is None:
            return ""
        if match[0] in (r"\b", r"\B"):
            spelled_out = _LOOKING[match[0] == r"\B"].replace("W", f"[{self._spell(_WORD)}]")
            return match[0] if self._flavor == "re2" else spelled_out
        return "^" if match[0] in ("^", r"\A") else _ENDS.get(self._flavor, "$")

    def _atom(self) -> str:
        if repeat := self._take(_REPEAT):
            raise _broken(Message("regex.nothing_to_repeat", mark=repeat[0]))
        if group := self._take(_GROUP):
            looks = group[1] in ("?=", "?!", "?<=", "?<!")
            if (looks and self._flavor != "backtracking") or (group[1] is None and self._ahead() == "?"):
                raise _unsupported(group[0] if group[1] else "(?")
            self._groups += 1
            inside = self._alternatives()
            self._close_group()
            return f"({group[1]}{inside})" if looks or group[1] == "?:" else f"({inside})"
        if self._flavor == "backtracking" and (earlier := self._take(_BACK_REFERENCE)):
            return f"(?:{earlier[0]})"
        if self._skip("["):
            return self._character_class()
        if self._skip("."):
            return f"[^{self._spell(_LINE_ENDS)}]"
        member = self._member()
        return _character(member, self._flavor) if isinstance(member, int) else f"[{member}]"

    def _close_group(self) -> None:
        if not self._skip(")"):
            raise _broken(Message("regex.unclosed", mark="("))

    def _repeated(self, atom: str, varying_groups: int) -> str:
        repeat = self._take(_REPEAT)
        if repeat:
            self._choices += repeat[1] is None or bool(repeat[2])
            is_many = int(repeat[3] or repeat[1] or 0) > _POSTGRES_MAX_REPEAT or repeat[3] == "" or repeat[0][0] in "*+"
            self.repeated_groups = max(self.repeated_groups, varying_groups * is_many)
        if repeat is None or repeat[1] is None:
            return atom + (repeat[0] if repeat else "")
        least = int(repeat[1])
        most = int(repeat[3]) if repeat[3] else None if repeat[2] else least
        if most is not None and most < least:
            raise _broken(Message("regex.backwards", span=repeat[0]))
        limit = _POSTGRES_MAX_REPEAT if self._flavor == "postgres" else MAX_REPEAT
        if max(least, most or 0) <= limit:
            return atom + repeat[0]
        if max(least, most or 0) > 20 * MAX_REPEAT:
            raise _unsupported(repeat[0])
        spare = None if most is None else most - least
        exact = f"(?:{atom}{{{limit}}})" * (least // limit) + f"(?:{atom}{{{least % limit}}})"
        if spare is None:
            return f"{exact}{atom}*"
        return exact + f"(?:{atom}{{0,{limit}}})" * (spare // limit) + f"(?:{atom}{{0,{spare % limit}}})"

    def _character_class(self) -> str:
        negated = self._skip("^")
        members = []
        while not self._skip("]"):
            if not self._ahead():
                raise _broken(Message("regex.unclosed", mark="["))
            members.append(self._class_member())
        if not members:  # `[]` matches nothing and `[^]` anything
            negated, members = not negated, [self._spell(((self._first, _LAST_CHARACTER),))]
        return f"[{'^' * negated}{''.join(members)}]"

    def _class_member(self) -> str:
        if posix := self._take(_POSIX_CLASS):
            return _Respeller(f"[{_POSIX[posix[1]]}]", self._flavor).whole()[1:-1]
        began = self._at
        low = 8 if self._skip(r"\b") else self._member()
        if isinstance(low, str):
            return low
        if not self._take(_RANGE_DASH):
            return _character(low, self._flavor)
        high = self._member()
        if isinstance(high, str):
            return _character(low, self._flavor) + _character(ord("-"), self._flavor) + high
        if high < low:
            raise _broken(Message("regex.backwards", span=self._pattern[began : self._at]))
        return self._spell(((low, high),))

    def _member(self) -> int | str:
        """One character's code, or a set of characters as spelled between brackets."""
        character = self._ahead()
        self._at += 1
        if character != "\\":
            return ord(character)
        if code := self._take(_CODE):
            return min(int(code[1] or code[2] or code[3], 16), _LAST_CHARACTER)
        if category := self._take(_CATEGORY):
            if self._flavor == "java":
                return f"\\{category[0][0]}{{Is{category[1].strip('{}')}}}"
            return "\\" + category[0] if self._flavor == "re2" else self._spell(_category(category[0]))
        letter = self._ahead()
        self._at += 1
        if not letter:
            raise _broken(Message("regex.dangling_backslash"))
        if ranges := _SHORTHANDS.get(letter.lower()):
            return self._spell(ranges if letter.islower() else _complement(ranges, self._first))
        if letter in _CONTROLS:
            return _CONTROLS[letter]
        if letter.isascii() and letter.isalnum():
            raise _unsupported("\\" + letter)
        return ord(letter)

    def _spell(self, ranges: Ranges) -> str:
        return _spelled(ranges, self._flavor)


@lru_cache(maxsize=256)
def _spelled(ranges: Ranges, flavor: Flavor) -> str:
    return "".join("-".join(_character(code, flavor) for code in dict.fromkeys(span)) for span in ranges)


def _character(code: int, flavor: Flavor) -> str:
    character = chr(code)
    if character in r"\^$.|?*+()[]{}-" or (character == "&" and flavor == "java"):  # `&&` intersects
        return "\\" + character
    if character.isprintable():
        return character
    return f"\\x{{{code:X}}}" if flavor in ("re2", "java") else f"\\U{code:08X}"
