"""Prints seeded data for the tools that read some: make_data.py KIND SEED COUNT."""

import json
import random
import sys
from typing import Any, Callable, Iterator

WORDS = "anchor barrel candle drum easel flute garland hammer inkwell jug kettle lantern".split()


def log(rng: random.Random, count: int) -> Iterator[str]:
    for _ in range(count):
        path = f"/{rng.choice(WORDS)}/{rng.randrange(5000)}.{rng.choice(['html', 'png', 'php'])}"
        yield (f"10.0.{rng.randrange(40)}.{rng.randrange(250)} {rng.choice(['GET'] * 7 + ['POST'])}"
               f" {path} {rng.choice([200] * 8 + [404, 500])} {rng.randrange(9000)}")


def order(rng: random.Random, number: int) -> dict[str, Any]:
    items = [{"product": rng.choice(WORDS), "price": rng.randrange(1, 60),
              "count": rng.randrange(1, 6)} for _ in range(rng.randrange(1, 6))]
    return {"id": number, "city": f"{rng.choice(WORDS)}ton", "items": items,
            "customer": f"{rng.choice(WORDS)} {rng.randrange(300)}",
            "note": f"{rng.choice(['rush', 'post', 'collect'])} by day {rng.randrange(28)}"}


def json_orders(rng: random.Random, count: int) -> Iterator[str]:
    yield json.dumps([order(rng, number) for number in range(count)])


def xml_orders(rng: random.Random, count: int) -> Iterator[str]:
    yield "<orders>"
    for each in (order(rng, number) for number in range(count)):
        yield '<order id="{id}" city="{city}"><customer>{customer}</customer>'.format(**each)
        for item in each["items"]:
            yield '<item price="{price}" count="{count}">{product}</item>'.format(**item)
        yield "<note>{note}</note></order>".format(**each)
    yield "</orders>"


def schedules(rng: random.Random, count: int) -> Iterator[str]:
    """Jobs that pass through five machines, for an SMT solver."""
    jobs, machines = range(7), range(5)
    for _ in range(count):
        yield "(push)"
        hours = [[rng.randrange(1, 9) for _ in machines] for _ in jobs]
        for job in jobs:
            ready = "0"
            for at in rng.sample(machines, len(machines)):
                yield f"(declare-const s{job}_{at} Int) (assert (<= {ready} s{job}_{at}))"
                ready = f"(+ s{job}_{at} {hours[job][at]})"
                for other in range(job):
                    yield (f"(assert (or (<= {ready} s{other}_{at})"
                           f" (<= (+ s{other}_{at} {hours[other][at]}) s{job}_{at})))")
            yield f"(assert (<= {ready} {rng.randrange(38, 48)}))"
        yield "(check-sat) (pop)"


KINDS: dict[str, Callable[[random.Random, int], Iterator[str]]] = {
    "log": log, "json": json_orders, "xml": xml_orders, "smt2": schedules}

if __name__ == "__main__":
    print("\n".join(KINDS[sys.argv[1]](random.Random(int(sys.argv[2])), int(sys.argv[3]))))
