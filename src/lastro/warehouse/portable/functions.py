"""The operators and functions that a pipeline may use on a server. Each is tested for equal results with DuckDB."""

from sqlglot import exp

from lastro.contract.types import DATE, DOUBLE, NAIVE, STRING, DataType
from lastro.rules import sql
from lastro.rules.primitives import Primitive, call
from lastro.warehouse.portable import conditions, numbers, texts, times
from lastro.warehouse.portable.sheet import UnsupportedError, Value, constant, holder, where_set
from lastro.warehouse.portable.translator import Handler, Translator

_OPERATIONS = {exp.Add: "add", exp.Sub: "subtract", exp.Mul: "multiply", exp.Div: "divide", exp.IntDiv: "divide"}
_ROUNDINGS = {exp.Round: "away", exp.Trunc: "trunc", exp.Floor: "floor", exp.Ceil: "ceil"}
_PARTS = {
    exp.Year: "year", exp.Quarter: "quarter", exp.Month: "month", exp.Day: "day", exp.DayOfMonth: "day",
    exp.Hour: "hour", exp.Minute: "minute", exp.Second: "second", exp.DayOfWeek: "dow", exp.DayOfWeekIso: "isodow",
    exp.DayOfYear: "doy",
}  # fmt: skip
_LONGEST_PAD = 100_000


def _word(node: exp.Expr | None, default: str | None = None) -> str:
    """An argument that must be written out, and not computed."""
    if node is None and default is not None:
        return default
    if node is None or not (node.is_string or isinstance(node, exp.Var)):
        raise UnsupportedError
    return node.name


def _number(node: exp.Expr | None) -> int:
    if node is not None and not node.is_int:
        raise UnsupportedError
    return int(node.to_py()) if node else 0


def _unit(node: exp.Expr | None) -> str:
    return _word(node).lower().removesuffix("s")


def _arithmetic(t: Translator, node: exp.Binary, to: DataType) -> exp.Expr:
    operation, sides = _OPERATIONS[type(node)], [node.this.unnest(), node.expression.unnest()]
    if to.kind == "double":
        return numbers.inexact(t.sheet, operation, *(t.to(side, DOUBLE) for side in sides))
    if to.is_temporal:
        return _moved(t, sides, -1 if operation == "subtract" else 1)
    if not to.is_number:
        raise UnsupportedError
    a, b = (Value(t.to(side, to), to) if isinstance(side, exp.Null) else t.value(side) for side in sides)
    if "date" in (a.type.kind, b.type.kind):
        later, earlier = (times.days(t.sheet, t.to(side, DATE)) for side in sides)
        return sql.template(":later - :earlier", later=later, earlier=earlier)
    if not (a.type.is_number and b.type.is_number):
        raise UnsupportedError
    return numbers.divided(t.sheet, a, b, to) if operation == "divide" else numbers.exact(t.sheet, operation, a, b, to)


def _moved(t: Translator, sides: list[exp.Expr], direction: int) -> exp.Expr:
    def signed(count: exp.Expr) -> exp.Expr:
        return t.sheet.once(count if direction > 0 else sql.template("0 - :count", count=count))

    moment, step = reversed(sides) if isinstance(sides[0], exp.Interval) else sides
    if isinstance(step, exp.Interval):
        if step.this.is_string and not step.this.name.lstrip("-").isdigit():
            raise UnsupportedError
        return times.shifted(t.sheet, t.value(moment), signed(t.count(step.this)), _unit(step.args.get("unit")))
    day, count = (moment, step) if t.common_type([moment]).is_temporal else (step, moment)
    return times.plus_days(t.sheet, t.to(day, DATE), signed(t.count(count)))


def _remainder(t: Translator, node: exp.Mod, to: DataType) -> exp.Expr:
    return numbers.remainder(t.sheet, Value(t.to(node.this, to), to), Value(t.to(node.expression, to), to), to)


def _opposite(t: Translator, node: exp.Neg | exp.Abs, to: DataType) -> exp.Expr:
    if not to.is_number:
        raise UnsupportedError
    value, is_abs = t.held(node.this, to), isinstance(node, exp.Abs)
    if to.kind != "integer":
        return sql.template("ABS(:value)" if is_abs else "-:value", value=value)
    is_flipped = sql.template(":value < 0", value=value) if is_abs else exp.true()
    with t.sheet.only_where(is_flipped):
        opposite = numbers.exact(t.sheet, "subtract", Value(constant("0", to), to), Value(value, to), to)
    return sql.case([(is_flipped, opposite)], value) if is_abs else opposite


def _sign(t: Translator, node: exp.Sign, _: DataType) -> exp.Expr:
    value = t.value(node.this)
    number = t.sheet.once(value.tree)
    nan = [(numbers.is_nan(number), sql.literal(0))] if value.type.kind == "double" else []
    return sql.case(nan, numbers.sign(number))


def _rounding(t: Translator, node: exp.Func, to: DataType) -> exp.Expr:
    value = Value(t.to(node.this, DOUBLE), DOUBLE) if to.kind == "double" else t.value(node.this)
    if abs(places := _number(node.args.get("decimals"))) > 18:
        raise UnsupportedError
    return numbers.rounded(t.sheet, value, places, _ROUNDINGS[type(node)], to)


def _square(t: Translator, node: exp.Pow, _: DataType) -> exp.Expr:
    """Other powers differ among engines in the last digit."""
    if _number(node.expression) != 2:
        raise UnsupportedError
    base = t.held(node.this, DOUBLE)
    return numbers.inexact(t.sheet, "multiply", base, base)


def _is_nan(t: Translator, node: exp.IsNan, _: DataType) -> exp.Expr:
    number = t.held(node.this, DOUBLE)
    return where_set(numbers.is_nan(number), number)  # Spark's is false for a null


def _is_finite(t: Translator, node: exp.Anonymous, _: DataType) -> exp.Expr:
    value = t.value(node.expressions[0])
    return numbers.is_finite(value.tree) if value.type.kind == "double" else where_set(exp.true(), value.tree)


def _plain(shape: str, *keys: str) -> Handler:
    """A function of texts that means the same everywhere."""
    return lambda t, node, to: sql.cast(
        sql.template(shape, **{key: t.held(node.args[key], STRING) for key in keys}), holder(to)
    )


def _joined(t: Translator, node: exp.Concat, to: DataType) -> exp.Expr:
    if to.kind != "string":
        raise UnsupportedError
    if isinstance(node, exp.DPipe):
        return sql.concat(t.to(piece, STRING) for piece in node.flatten())
    separator, pieces = "", node.expressions
    if isinstance(node, exp.ConcatWs):
        separator, pieces = _word(pieces[0]), pieces[1:]
    shape = "COALESCE(:separator || :piece, '')"
    whole = sql.concat(sql.template(shape, separator=separator, piece=t.to(piece, STRING)) for piece in pieces)
    return sql.template("SUBSTRING(:whole, :start)", whole=whole, start=len(separator) + 1)


def _substring(t: Translator, node: exp.Substring, _: DataType) -> exp.Expr:
    text, start, size = t.held(node.this, STRING), node.args.get("start") or sql.literal(1), node.args.get("length")
    if start.is_int and size and size.is_int and all(0 < _number(each) < 2**30 for each in (start, size)):
        return sql.template("SUBSTRING(:text, :start, :size)", text=text, start=start, size=size)
    return texts.substring(t.sheet, text, t.count(start), t.count(size) if size else None)


def _padded(t: Translator, node: exp.Pad, _: DataType) -> exp.Expr:
    size, fill = _number(node.expression), _word(node.args.get("fill_pattern"))
    if not (fill and 0 <= size <= _LONGEST_PAD):
        raise UnsupportedError
    shape = "LPAD(:text, :size, :fill)" if node.args["is_left"] else "RPAD(:text, :size, :fill)"
    return sql.template(shape, text=t.to(node.this, STRING), size=size, fill=fill)


def _like(t: Translator, node: exp.Expr, _: DataType) -> exp.Expr:
    test, escaper = (node.this, _word(node.expression)) if isinstance(node, exp.Escape) else (node, "")
    if not isinstance(test, exp.Like | exp.ILike):
        raise UnsupportedError
    text, pattern = t.to(test.this, STRING), _word(test.expression)
    if isinstance(test, exp.ILike):
        text, pattern, escaper = exp.Lower(this=text.copy()), pattern.lower(), escaper.lower()
    found = texts.like(text, pattern, escaper)
    return sql.negated(found) if test.args.get("negate") else found


def _searched(t: Translator, node: exp.Binary, _: DataType) -> exp.Expr:
    options = _word(node.args.get("flag") or node.args.get("options"), "")
    whole = isinstance(node, exp.RegexpFullMatch) or bool(node.args.get("full_match"))
    return texts.searched(t.to(node.this, STRING), _word(node.expression), options, whole=whole)


def _replaced(t: Translator, node: exp.RegexpReplace, _: DataType) -> exp.Expr:
    new, options = _word(node.args.get("replacement")), _word(node.args.get("modifiers"), "")
    return texts.replaced(t.sheet, t.to(node.this, STRING), _word(node.expression), new, options)


def _extracted(t: Translator, node: exp.RegexpExtract, _: DataType) -> exp.Expr:
    group, options = _number(node.args.get("group")), _word(node.args.get("parameters"), "")
    return texts.extracted(t.sheet, t.held(node.this, STRING), _word(node.expression), group, options)


def _moment(t: Translator, node: exp.Expr) -> Value:
    return Value(t.to(node, NAIVE), NAIVE) if node.is_string else t.value(node)


def _boundaries(t: Translator, node: exp.DateDiff, _: DataType) -> exp.Expr:
    (start, end), common = t.comparable([node.expression, node.this])
    return times.boundaries(t.sheet, _unit(node.args.get("unit")), Value(start, common), Value(end, common))


def _made_date(t: Translator, node: exp.DateFromParts, _: DataType) -> exp.Expr:
    if not node.args.get("day"):
        raise UnsupportedError
    parts = [t.count(node.args[key]) for key in ("year", "month", "day")]
    return t.sheet.checked(times.made_date(t.sheet, *parts), *parts)


def _parsed(t: Translator, node: exp.Expr, _: DataType) -> exp.Expr:
    is_tried = isinstance(node, exp.Anonymous)
    written, layout = node.expressions if is_tried else (node.this, node.args["format"])
    text = t.held(written, STRING)
    moment = times.parsed(t.sheet, text, _word(layout))
    return moment if is_tried else t.sheet.checked(moment, text)


def _primitive(t: Translator, node: exp.Anonymous, _: DataType) -> exp.Expr:
    return call(Primitive(node.name), t.to(node.expressions[0], NAIVE), *node.expressions[1:])


HANDLERS: dict[type | str, Handler] = {
    **conditions.HANDLERS,
    **dict.fromkeys(_OPERATIONS, _arithmetic),
    **dict.fromkeys(_ROUNDINGS, _rounding),
    **dict.fromkeys((exp.Neg, exp.Abs), _opposite),
    exp.Mod: _remainder,
    exp.Sign: _sign,
    exp.Pow: _square,
    exp.Sqrt: lambda t, node, _: numbers.root(t.sheet, t.to(node.this, DOUBLE)),
    exp.IsNan: _is_nan,
    "isfinite": _is_finite,
    # Text
    **dict.fromkeys((exp.DPipe, exp.Concat, exp.ConcatWs), _joined),
    **dict.fromkeys((exp.Like, exp.ILike, exp.Escape), _like),
    **dict.fromkeys((exp.RegexpLike, exp.RegexpFullMatch), _searched),
    exp.Upper: _plain("UPPER(:this)", "this"),
    exp.Lower: _plain("LOWER(:this)", "this"),
    exp.Length: _plain("LENGTH(:this)", "this"),
    exp.Reverse: _plain("REVERSE(:this)", "this"),
    exp.Replace: _plain("REPLACE(:this, :expression, :replacement)", "this", "expression", "replacement"),
    exp.StrPosition: _plain("STRPOS(:this, :substr)", "this", "substr"),
    exp.Contains: _plain("STRPOS(:this, :expression) > 0", "this", "expression"),
    exp.StartsWith: _plain("STRPOS(:this, :expression) = 1", "this", "expression"),
    exp.EndsWith: _plain("STRPOS(REVERSE(:this), REVERSE(:expression)) = 1", "this", "expression"),
    exp.Substring: _substring,
    exp.Left: lambda t, node, _: texts.end_of(
        t.sheet, t.held(node.this, STRING), t.count(node.expression), is_left=True
    ),
    exp.Right: lambda t, node, _: texts.end_of(
        t.sheet, t.held(node.this, STRING), t.count(node.expression), is_left=False
    ),
    exp.Trim: lambda t, node, _: texts.trimmed(
        t.to(node.this, STRING), _word(node.expression, texts.SPACES), node.args.get("position") or ""
    ),
    exp.Pad: _padded,
    exp.SplitPart: lambda t, node, _: texts.split_part(
        t.held(node.this, STRING), _word(node.args["delimiter"]), _number(node.args["part_index"])
    ),
    exp.RegexpReplace: _replaced,
    exp.RegexpExtract: _extracted,
    "strip_accents": lambda t, node, _: call(Primitive.UNACCENT, t.to(node.expressions[0], STRING)),
    exp.MD5: lambda t, node, _: t.sheet.dialect("md5", text=t.to(node.this, STRING)),
    exp.SHA2: lambda t, node, _: t.sheet.dialect("sha256", text=t.to(node.this, STRING)),
    # Dates
    **dict.fromkeys(_PARTS, lambda t, node, _: times.part(t.sheet, _PARTS[type(node)], _moment(t, node.this))),
    **dict.fromkeys(
        ("date_part", "datepart"),
        lambda t, node, _: times.part(t.sheet, _unit(node.expressions[0]), _moment(t, node.expressions[1])),
    ),
    **dict.fromkeys(
        (exp.TimestampTrunc, exp.DateTrunc),
        lambda t, node, _: times.truncated(t.sheet, _unit(node.args["unit"]), _moment(t, node.this)),
    ),
    **dict.fromkeys((exp.StrToTime, "try_strptime"), _parsed),
    **dict.fromkeys((Primitive.FROM_UTC.value, Primitive.FROM_ZONE.value), _primitive),
    exp.Extract: lambda t, node, _: times.part(t.sheet, _unit(node.this), _moment(t, node.expression)),
    exp.DateAdd: lambda t, node, _: _moved(t, [node.this, node.expression.unnest()], 1),
    exp.DateDiff: _boundaries,
    exp.DateFromParts: _made_date,
    exp.LastDay: lambda t, node, _: times.last_day(t.sheet, _moment(t, node.this)),
    exp.Date: lambda t, node, _: t.to(node.this, DATE),
    exp.TimeToStr: lambda t, node, _: times.formatted(t.sheet, _moment(t, node.this), _word(node.args["format"])),
}
