"""The source of a step, statement by statement, with what each came to in one run.

The values are read off the running frames, as a debugger reads them, so a scheme needs no code for
this and a user's scheme works like ours.
"""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any, NamedTuple

from groupsig.core.errors import GroupsigError, Unsupported
from groupsig.core.events import Checked, Step
from groupsig.core.records import Record
from groupsig.core.tracing import trace
from groupsig.kit.parameters import ParameterSet, choose

_CHECKS = ("require", "abort_unless")


class Line(NamedTuple):
    """One statement, or the text between two statements."""

    source: str
    brief: str = ""
    """On one line, without its comment, a check's message or the holders of values."""
    names: tuple[str, ...] = ()
    """What it computes or checks. A `return` has its function's name."""
    values: tuple[tuple[str, Any], ...] = ()
    checks: tuple[Checked, ...] = ()


class Listing(NamedTuple):
    """One function that ran in the step."""

    module: str
    party: str
    lines: list[Line]


class _Moment(NamedTuple):
    """Just before a line runs. The last, when the function is left, has the line 0."""

    line: int
    variables: dict[str, Any]
    events: int


@dataclass
class _Call:
    code: CodeType
    module: str
    step: Step
    moments: list[_Moment] = field(default_factory=list)
    result: Any = None

    def follow(self, frame: FrameType, event: str, result: Any) -> Any:
        if event in ("line", "return"):
            line = frame.f_lineno if event == "line" else 0
            self.moments.append(_Moment(line, dict(frame.f_locals), len(self.step.events)))
            self.result = result
        return self.follow


def listings(run: Iterable[object], name: str) -> tuple[list[Listing], GroupsigError | None]:
    """Advance `run` until it has been through the named step. Also return what refused it."""
    calls: dict[CodeType, _Call] = {}
    own: dict[Step, set[CodeType]] = {}

    def entered(frame: FrameType, event: str, _: Any) -> Any:
        step, code = opened.running[-1], frame.f_code
        if step.name != name or code in calls:
            return None
        if step not in own:
            own[step] = _own_code(step)
        if code not in own[step]:
            return None
        calls[code] = _Call(code, frame.f_globals.get("__name__", ""), step)
        return calls[code].follow

    refusal, debugger = None, sys.gettrace()
    with trace() as opened:
        sys.settrace(entered)
        try:
            for _ in run:
                if calls:
                    break
        except GroupsigError as error:
            if not calls:
                raise
            refusal = error
        finally:
            sys.settrace(debugger)
    choose("step", name, dict.fromkeys(step.name for step in opened.steps))
    return [Listing(c.module, c.step.party, list(_lines(c))) for c in calls.values()], refusal


def _own_code(step: Step) -> set[CodeType]:
    """The scheme's methods and its files' functions. The kit and byte layouts are plumbing."""
    members: list[Any] = [step.function]
    for kind in type(step.arguments[0]).__mro__ if step.arguments else ():
        members += [getattr(each, "__func__", each) for each in vars(kind).values()]
    methods = [inspect.unwrap(each) for each in members if inspect.isfunction(each)]
    beside = [
        each
        for names in {id(method.__globals__): method.__globals__ for method in methods}.values()
        for each in names.values()
        if inspect.isfunction(each) and each.__globals__ is names
    ]
    return {
        each.__code__
        for each in (*methods, *beside)
        if not each.__module__.startswith("groupsig.kit")
        and not each.__module__.endswith(".layouts")
    }


def _lines(call: _Call) -> Iterator[Line]:
    try:
        if call.code.co_filename == "<string>":  # Python 3.13 would give the text of `python -c`
            raise OSError
        written, first = inspect.getsourcelines(call.code)
    except OSError:
        raise Unsupported(
            f"Python has not kept the source of {call.code.co_qualname}. Define the scheme in a "
            "file or in a notebook."
        ) from None
    shown = textwrap.dedent("".join(written)).splitlines()
    text = "if True:\n" + textwrap.indent("".join(written), " ")  # a method parses only indented
    simple = (
        node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.stmt) and not hasattr(node, "body") and not hasattr(node, "cases")
    )
    done = 0
    for node in sorted(simple, key=lambda node: node.lineno):
        start, end = node.lineno - 2, (node.end_lineno or node.lineno) - 1
        span = _span(call.moments, range(first + start, first + end))
        if span is None or start < done:
            continue
        if start > done:
            yield Line("\n".join(shown[done:start]))
        yield _statement(call, node, text, "\n".join(shown[start:end]), *span)
        done = end
    if shown[done:]:
        yield Line("\n".join(shown[done:]))


def _span(moments: list[_Moment], lines: range) -> tuple[_Moment, _Moment] | None:
    """The moments before and after the first time that these lines ran."""
    before = None
    for moment in moments:
        if moment.line in lines:
            before = before or moment
        elif before:
            return before, moment
    return None


def _statement(
    call: _Call, node: ast.stmt, text: str, source: str, before: _Moment, after: _Moment
) -> Line:
    events = call.step.events[before.events : after.events]
    checks = tuple(event for event in events if isinstance(event, Checked))

    def brief(part: ast.stmt | ast.expr) -> str:
        return _without_holders(part, _one_line(part, text), before.variables)

    match node:
        case ast.Expr(ast.Call(ast.Name(function), [condition, *_])) if function in _CHECKS:
            shown = f"{function}({brief(condition)}, …)"
            return Line(source, shown, tuple(each.check for each in checks[-1:]), (), checks)
        case ast.Return(value) if value is not None:
            result = () if call.result is None else (("", call.result),)
            return Line(source, brief(node), (call.code.co_name,), result, checks)
        case ast.Assign(targets, value):
            assigned = [name for target in targets for name in _stored(target)]
        case ast.AnnAssign(target, _, value) | ast.AugAssign(target, _, value):
            assigned = _stored(target)
        case _:
            return Line(source, brief(node), (), (), checks)
    values = tuple((name, after.variables[name]) for name in assigned if name in after.variables)
    computes = value and any(isinstance(n, ast.Call | ast.BinOp) for n in ast.walk(value))
    return Line(source, brief(node), tuple(assigned) if computes else (), values, checks)


def _stored(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for each in target.elts for name in _stored(each)]
    if isinstance(target, ast.Starred | ast.Subscript):
        return _stored(target.value)
    return [target.id] if isinstance(target, ast.Name) else []


def _without_holders(node: ast.AST, code: str, variables: dict[str, Any]) -> str:
    """`T1` for `sigma.T1`, as a paper writes it, unless `T1` could then be taken for another."""
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    dotted = re.compile(r"(?<![\w.])([A-Za-z_]\w*)\.(\w+)")
    pairs = set(dotted.findall(code))

    def bare(found: re.Match[str]) -> str:
        holder, name = found.groups()
        if holder != "self" and not isinstance(variables.get(holder), Record | ParameterSet):
            return found[0]
        other = name in variables and variables[name] is not getattr(variables[holder], name, None)
        shared = name in names or sum(name == each for _, each in pairs) > 1
        return found[0] if other or shared else name

    return dotted.sub(bare, code)


def _one_line(node: ast.stmt | ast.expr, text: str) -> str:
    segment = ast.get_source_segment(text, node) or ""
    return ast.unparse(node) if "\n" in segment else segment
