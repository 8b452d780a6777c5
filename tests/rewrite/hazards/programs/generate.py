"""Prints a random C++ program: generate.py SEED

It is layers of small functions from a word to a word, and each calls into the layers below. Paths
hang on the rates of generated.h, so an input can open paths that another never takes.
"""
import random
import sys
from typing import Callable

LAYERS = 6
WIDTH = 9


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = ['#include "generated.h"']
        self.layers: list[list[str]] = []
        self.uncalled: list[str] = []

    def name(self, prefix: str) -> str:
        return f"{prefix}_{len(self.lines)}"

    def define(self, prefix: str, body: str, parameters: str = "Word x", suffix: str = "") -> str:
        name = self.name(prefix)
        linkage = self.random.choice(["FUNCTION", "FUNCTION", "LOCAL"])
        body = body.replace("SELF", name)
        self.lines.append(f"{linkage} Word {name}({parameters}) {suffix}{{ {body} }}")
        return name

    def callee(self) -> str:
        """Those that nothing calls yet come first, so that nearly all run."""
        if self.uncalled:
            return self.uncalled.pop()
        return self.random.choice(self.random.choice(self.layers[-2:]))

    def call(self) -> str:
        return f"{self.callee()}({self.value()})"

    def value(self) -> str:
        odd = self.random.randrange(3, 1 << 20, 2)
        return self.random.choice([f"x * {odd}", f"x + {odd}", f"(x ^ x >> {odd % 23 + 5})"])

    def chance(self, rate: str) -> str:
        test = f"CHANCE({rate}, x, {self.random.randrange(24)})"
        return self.random.choice([test, f"__builtin_expect({test}, 0)"])

    def throw(self) -> str:
        error = self.random.choice(["Fault(x)", "Overflow(x)", "Stray{x}", "x"])
        return f"if ({self.chance('throws')}) {{ thrown++; throw {error}; }}"

    def event(self) -> str:
        """Perhaps a statement that runs only at some rate."""
        return self.random.choice([
            "",
            f"if ({self.chance('walks')}) walk();",
            self.throw(),
            f"if ({self.chance('jumps')}) jump_out();",
            f"if ({self.chance('detours')}) x = {self.call() if self.layers else self.value()};",
        ])

    def choice_of_three(self) -> str:
        """An index that is 0, or mostly 0, until there are detours."""
        usual = self.random.choice(["0", "0", "x % 16 == 0"])
        return f"OPAQUE({self.chance('detours')} ? 1 + x % 2 : Word({usual}))"

    def add_layer(self, shapes: list["Shape"]) -> None:
        layer = [shape(self) for shape in shapes]
        self.layers.append(layer)
        self.uncalled += layer


Shape = Callable[[Program], str]


def leaf(p: Program) -> str:
    return p.define("leaf", f"{p.event()} return {p.value()};")


def eventful_leaves(p: Program) -> str:
    """Whatever the dice say, a hot function walks, throws and jumps."""
    walker = p.define("walker", f"if ({p.chance('walks')}) walk(); return {p.value()};")
    thrower = p.define("thrower", f"{p.throw()} if ({p.chance('jumps')}) jump_out();"
                                  f" return {p.value()};")
    return p.define("both", f"return {thrower}({walker}(x)) + 1;")


def chain(p: Program) -> str:
    return p.define("chain", f"{p.event()} x += {p.call()}; {p.event()} return x ^ {p.call()};")


def tail_call(p: Program) -> str:
    return p.define("tail", f"{p.event()} if (x & 64) return {p.call()}; return {p.call()};")


def ending(p: Program) -> str:
    """Makes a call a tail call, or not."""
    return p.random.choice(["", " + x", " + 1"])


def indirect_call(p: Program) -> str:
    table = p.name("table")
    p.lines.append(f"Step *{table}[] = {{{p.callee()}, {p.callee()}, {p.callee()}}};")
    return p.define("indirect", f"return {table}[{p.choice_of_three()}](x){ending(p)};")


def virtual_call(p: Program) -> str:
    objects = []
    for _ in range(3):
        objects.append(name := p.name("object"))
        p.lines.append(f"struct Class_{name} : Shape {{ Word apply(Word x) const override"
                       f" {{ {p.event()} x += bias; return {p.call()}{ending(p)}; }} }} {name};")
    table = p.name("shapes")
    p.lines.append(f"const Shape *{table}[] = {{&{', &'.join(objects)}}};")
    return p.define("virtual", f"return {table}[{p.choice_of_three()}]->apply(x){ending(p)};")


def switch(p: Program) -> str:
    cases = " ".join(
        f"case {i}: " + p.random.choice([
            f"return {p.call()};" if i % 2 else f"x += {p.call()}; break;",
            f"{p.event()} x = {p.value()};"])
        for i in range(8))
    index = f"{p.chance('detours')} ? x % 9 : x % 3"
    return p.define("switch", f"switch (OPAQUE({index})) {{ {cases} }} return x + 1;")


def stack_arguments(p: Program) -> str:
    names = [f"a{i}" for i in range(p.random.randrange(6, 10))]
    parameters = ", ".join(f"Word {name}" for name in ["x", *names])
    inner = p.define("wide", f"{p.event()} return {p.call()} + {names[-1]} * {names[-2]}"
                             f" + ({' ^ '.join(names)});", parameters)
    # A tail call that passes its arguments on in the caller's own slots.
    turned = p.define("turn", f"return {inner}(x, {', '.join(reversed(names))});", parameters)
    arguments = ", ".join(f"x + {i}" for i in range(len(names)))
    return p.define("spread", f"return {p.random.choice([inner, turned])}(x, {arguments}) + 1;")


def varargs(p: Program) -> str:
    count = p.random.randrange(1, 10)
    inner = p.define("variadic", "va_list list; va_start(list, count); while (count--)"
                     " { x += va_arg(list, Word); x ^= Word(va_arg(list, double)); }"
                     f" va_end(list); {p.event()} return {p.call()};", "Word x, int count, ...")
    arguments = ", ".join(f"x >> {i}, double(x & {255 << i})" for i in range(count))
    return p.define("vary", f"return {inner}(x, {count}, {arguments}){ending(p)};")


def stack_memory(p: Program) -> str:
    """Some frames are larger than a page, and so are probed under stack-clash protection."""
    size = p.random.choice([3, 40, 1500])
    memory = p.random.choice([
        f"Word size = 1 + x % {size}; auto words = (volatile Word *)alloca(size * sizeof(Word));",
        f"const Word size = {size}; volatile Word words[size];"])
    return p.define("memory", f"{memory} words[0] = x; words[size - 1] = x + 1; {p.event()}"
                              f" x = {p.call()}; return x + words[0] + words[size - 1];")


def recursion(p: Program) -> str:
    inner = p.define("recurse", f"if (!depth) return {p.call()}; {p.event()}"
                     f" return OPAQUE(SELF({p.value()}, depth - 1)) ^ x;", "Word x, Word depth")
    return p.define("descend", f"return {inner}(x, {p.chance('detours')} ? 9 : x % 3);")


def cleanup(p: Program) -> str:
    guard = p.random.choice(["Counted", "Curious"])
    return p.define("cleanup", f"{guard} first{{x}}; x += {p.call()}; Counted second{{x}};"
                               f" {p.event()} return {p.call()};")


def handler(p: Program) -> str:
    """No handler calls a layer, since a longjmp out of one would leave its exception current."""
    clauses = [
        f"catch ({clause}) {{ caught++; if ({p.chance('walks')}) walk(); "
        + p.random.choice([f"x += {value};", f"return {value};", "throw;", "throw Stray{x};"]) + "}"
        for clause, value in [("const Overflow &e", "e.value"), ("Fault e", "e.value + 1"),
                              ("Stray &e", "e.value"), ("Word e", "e"), ("...", "5")]]
    chosen = sorted(p.random.sample(clauses, 2), key=clauses.index)
    thrower = p.define("raise", f"Counted guard{{x}}; x += {p.call()}; {p.throw()} return x;")
    return p.define("handler", f"try {{ x ^= {p.call()}; x += {thrower}(x); }}"
                               f" {' '.join(chosen)} return x + 1;")


def no_except(p: Program) -> str:
    return p.define("promise", f"return {p.call()}{ending(p)};", suffix="noexcept ")


def set_jump(p: Program) -> str:
    return p.define("landing", "volatile Word kept = x; Landing here;"
                               f" if (setjmp(here.place)) return kept; return {p.call()};")


SHAPES: list[Shape] = [chain, tail_call, indirect_call, virtual_call, switch, stack_arguments,
                       varargs, stack_memory, recursion, cleanup, handler, no_except, set_jump]


def generate(seed: int) -> str:
    p = Program(seed)
    leaves: list[Shape] = [leaf] * (WIDTH - 1)
    p.add_layer([*leaves, eventful_leaves])
    count = (LAYERS - 1) * WIDTH
    shapes = SHAPES * 2 + p.random.choices(SHAPES, k=count - 2 * len(SHAPES))
    p.random.shuffle(shapes)
    for start in range(0, count, WIDTH):
        p.add_layer(shapes[start:start + WIDTH])
    # The lower layers are roots too, or a seed's only path to one might be a detour.
    roots = [name for layer in p.layers for name in layer]
    p.lines.append(f"static Step *const roots[] = {{{', '.join(roots)}}};")
    p.lines.append(f"int main(int, char **argv) {{ return run_roots(roots, {len(roots)}, argv); }}")
    return "\n".join(p.lines)


if __name__ == "__main__":
    print(generate(int(sys.argv[1])))
