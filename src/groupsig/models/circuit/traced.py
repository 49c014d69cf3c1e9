"""From a trace to a graph, so that any scheme can be put on the circuit."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from groupsig.core.errors import ParameterError, Unsupported
from groupsig.core.tracing import Trace
from groupsig.kit.parameters import choose
from groupsig.models import traces
from groupsig.models.cases import MAIN_OPERATIONS
from groupsig.models.circuit.graph import Graph, Node, check_cycles
from groupsig.models.circuit.units import WIDTH, Cost, paper_cost
from groupsig.models.traces import Work
from groupsig.schemes import CredentialScheme, ParameterSet, Scheme

NOTES = (
    "The graph is traced, and approximate: it lacks random draws, point negations, the decoding "
    "of messages, and all integer arithmetic but the products with a challenge.",
    "Exponents have the lengths of one run. Where they come from is not traced, so each is taken "
    "to wait for every hash before it. A party waits for all of the party before it.",
)
_GIVE_INTEGERS = ("hash", "exponent inv", "prime search")


def scheme_graphs(
    scheme: str | Scheme[Any],
    params: str | ParameterSet | None = None,
    variant: str | None = None,
    *,
    operations: Sequence[str] = (),
    party: str | None = None,
    basename: bool = False,
    attributes: int = traces.ATTRIBUTES,
    width: int = WIDTH,
    costs: Mapping[str, Cost] | None = None,
) -> list[Graph]:
    """Run a scheme, and return a graph of each operation: by default sign or show, and verify.

    With `party`, only that party's work, in the operations where it has some.
    """
    loaded = traces.load(scheme, params, variant)
    if basename and not traces.linkable([loaded]):
        raise Unsupported(f"{loaded.name} has no basenames, so leave that option out")
    if attributes != traces.ATTRIBUTES and not isinstance(loaded, CredentialScheme):
        raise Unsupported(f"{loaded.name} has no attributes, so leave that option out")
    found = traces.traced(loaded, basename=basename, attributes=attributes)
    usual = [name for name in MAIN_OPERATIONS if name in found]
    listed = [operations] if isinstance(operations, str) else operations
    wanted = {choose("operation", name, found): found[name] for name in listed or usual}
    subject = f"This is {loaded.label}: params {loaded.params.name}, variant {loaded.variant}."
    return _graphs(wanted, party, width, costs or {}, subject)


def traced_graph(
    record: Trace,
    name: str = "the trace",
    *,
    party: str | None = None,
    width: int = WIDTH,
    costs: Mapping[str, Cost] | None = None,
) -> Graph:
    """The graph of whatever ran in a trace. `costs` add to the paper's, or replace them."""
    return _graphs({name: traces.work_in(record)}, party, width, costs or {})[0]


def _graphs(
    works: dict[str, list[Work]],
    party: str | None,
    width: int,
    costs: Mapping[str, Cost],
    *notes: str,
) -> list[Graph]:
    costs = {name: _checked(name, cost) for name, cost in costs.items()}
    if party is not None:
        parties = dict.fromkeys(op.party for work in works.values() for op in work if op.party)
        choose("party", party, parties)
        works = {name: w for name, w in works.items() if any(op.party == party for op in w)}
    own = [op for work in works.values() for op in work if party in (None, op.party)]
    for name in costs:  # a misspelt name must not leave the paper's cost in force
        if paper_cost(name, 0, 0) is None:
            choose("operation", name, dict.fromkeys(op.name for op in own))
    _ask_for_missing(own, costs)

    # Table 4 sizes the paper's units, and says nothing of one that works differently.
    modulus_bits = None if costs else max((op.modulus_bits for op in own), default=0)
    graphs = []
    for name, work in works.items():
        kept = [op for op in work if party in (None, op.party)]
        names = [f"{op.name} {i}" for i, op in enumerate(kept, 1)]
        nodes = [
            Node(label, *_priced(op, width, costs), tuple(names[j] for j in sorted(after)))
            for label, op, after in zip(names, kept, _waits(work, party), strict=True)
        ]
        graphs.append(Graph(name, nodes, modulus_bits, None, (*notes, *NOTES), width))
    return graphs


def _checked(name: str, given: Cost) -> Cost:
    cost = Cost(*given)
    check_cycles(repr(name), cost.cycles)
    if cost.bits is not None and cost.bits < 1:
        raise ParameterError(f"the cost of {name!r} must be for at least 1 bit, not {cost.bits}")
    return cost


def _ask_for_missing(work: list[Work], costs: Mapping[str, Cost]) -> None:
    missing = Counter(
        op.name for op in work if op.name not in costs and paper_cost(op.name, 0, 0) is None
    )
    if missing:
        listed = ", ".join(f"{name} ({count} times)" for name, count in missing.items())
        flags = " ".join(f'--cost "{name}=UNIT:CYCLES"' for name in missing)
        raise ParameterError(
            f"the circuit of Morioka et al. has no cost for {listed.replace(' (1 times)', '')}, "
            f"and none is guessed. Give a unit and a number of cycles for each: {flags}, or "
            "costs={NAME: Cost(UNIT, CYCLES)} in Python. UNIT is EC, MOD or a name of your own."
        )


def _priced(op: Work, width: int, costs: Mapping[str, Cost]) -> tuple[str, int]:
    cost = costs.get(op.name) or paper_cost(op.name, op.bits, op.modulus_bits, width)
    assert cost is not None
    scale = op.bits / cost.bits if cost.bits and op.bits else 1
    return cost.unit, round(cost.cycles * scale)


def _waits(work: list[Work], party: str | None) -> list[set[int]]:
    """For each operation that is kept, the positions of those that it waits for.

    Operands give most of them. Where a trace loses a link, waiting is the safer guess.
    """
    last_hash = next((op for op in reversed(work) if op.name == "hash"), None)
    ever_used = {value for op in work for value in op.inputs}
    makers: dict[int | None, list[int]] = defaultdict(list)  # a product of pairings has several
    waits: list[set[int]] = []
    loose_ends: set[int] = set()  # what nothing has waited for so far
    turn_begins: set[int] = set()
    integers: set[int] = set()
    unused: set[int] = set()
    for previous, op in zip([None, *work], work, strict=False):
        if previous and previous.party != op.party:  # a message is decoded into new values
            turn_begins = set(loose_ends)
        if party not in (None, op.party):
            continue
        after = turn_begins | {j for value in op.inputs for j in makers.get(value, ())}
        if op.bits and op.name not in ("hash", "challenge mul"):
            after |= integers
        if op is last_hash:  # its fields may be lists, whose members the trace does not see
            after |= unused
        i = len(waits)
        waits.append(after)
        loose_ends = loose_ends - after | {i}
        makers[op.output].append(i)
        if op.name in _GIVE_INTEGERS:
            integers.add(i)
        if op.output not in ever_used:
            unused.add(i)
    return waits
