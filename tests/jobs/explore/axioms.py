"""C++20's axioms, by brute force and without load buffering. This shares nothing with the C."""

import re
from dataclasses import dataclass
from itertools import permutations, product


@dataclass(frozen=True)
class Op:
    thread: int
    kind: str  # R, W, X for an exchange, or F
    place: str
    value: int
    order: str


def parse(program):
    return [
        Op(thread, kind, place, int(digit or 0), order)
        for thread, text in enumerate(program.split(";"))
        for kind, place, digit, order in re.findall(r"([RWXF])([xyz]?)(\d?)\.?(\w*)", text)
    ]


def then(*relations):
    first, *rest = relations
    for second in rest:
        first = {(a, d) for a, b in first for c, d in second if b == c}
    return first


def closure(relation):
    while not (more := then(relation, relation)) <= relation:
        relation = relation | more
    return relation


def acyclic(relation):
    return all(a != b for a, b in closure(relation))


def is_consistent(ops, sources, orders):
    """`sources` has the store that each load reads, or None. `orders` has the stores of each place."""
    events = range(len(ops))

    def those(test):
        return {(e, e) for e in events if test(ops[e])}

    same, fence, sc = those(bool), those(lambda op: op.kind == "F"), those(lambda op: op.order == "sc")
    sb = {(a, b) for a in events for b in events if a < b and ops[a].thread == ops[b].thread}
    rf = {(store, load) for load, store in sources.items() if store is not None}
    mo = {(a, b) for stores in orders.values() for at, a in enumerate(stores) for b in stores[at + 1 :]}
    rb = {
        (load, later)
        for load, store in sources.items()
        for later in orders[ops[load].place]
        if later != load and (store is None or (store, later) in mo)
    }
    eco = closure(rf | mo | rb)
    sequence = same | closure(then(rf, those(lambda op: op.kind == "X")))
    releases = then(those(lambda op: op.order in ("rel", "ar", "sc")), same | then(fence, sb))
    acquires = then(same | then(sb, fence), those(lambda op: op.order in ("acq", "ar", "sc")))
    sw = then(releases, sequence, rf, acquires)
    hb = closure(sb | sw)
    strongly = closure(sb | then(sc, sw, sc) | then(sb, hb, sb))
    total = then(sc, strongly | then(same | then(fence, hb), eco, same | then(hb, fence)), sc)
    coherent = acyclic(eco) and all(a != b for a, b in then(hb, eco))
    return acyclic(sb | rf) and coherent and acyclic(total)


def outcomes(program):
    """As litmus.c prints them."""
    ops, found = parse(program), set()
    stores = {p: [e for e, op in enumerate(ops) if op.kind in "WX" and op.place == p] for p in "xyz"}
    loads = [e for e, op in enumerate(ops) if op.kind in "RX"]
    for chosen in product(*map(permutations, stores.values())):
        orders = dict(zip(stores, chosen, strict=True))

        def readable(load, orders=orders):
            order = [None, *orders[ops[load].place]]
            return [order[order.index(load) - 1]] if ops[load].kind == "X" else order

        for read in product(*map(readable, loads)):
            values = "".join("0" if store is None else str(ops[store].value) for store in read)
            last = [ops[orders[p][-1]].value if orders[p] else 0 for p in "xy"]
            outcome = f"{values} x={last[0]} y={last[1]}"
            if outcome not in found and is_consistent(ops, dict(zip(loads, read, strict=True)), orders):
                found.add(outcome)
    return found
