"""Checks the structure of `src`: imports go only to lower layers, no files import each other in a
cycle, and Diesel and Actix stay in their own layers."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# The layers, from the top down. Those on one line may not use each other.
LAYERS = [
    ["cli"],
    ["server"],
    ["http", "background"],
    ["service"],
    ["app"],
    ["database", "ledger"],
    ["delivery", "oidc", "store"],
    ["outbound"],
    ["clock"],
    ["model"],
    ["bot"],
    ["rules"],
    ["local_postgres"],
    ["config"],
]
DEPTH = {layer: depth for depth, layers in enumerate(LAYERS) for layer in layers}

# Maps a pattern to the only layers whose code may contain it.
CONFINED = {
    r"\b(diesel|r2d2)\w*::": {"store"},
    r"\b(actix|utoipa)\w*::": {"http", "server"},
    r"(?<!-)\bstore(::|,)": {"server", "background", "service", "app", "database", "ledger", "store"},
    # A log holds both hands and the secret, so the API may only see views of it.
    r"\bLog\b|\.logs\.": set(DEPTH) - {"http"},
    r"Utc::now|SystemTime::now": {"clock"},
    # That facade is for tests, and would hide a use of a higher layer.
    r"\bunstable::": set(),
}

RustPath = tuple[str, ...]


@dataclass
class Module:
    file: Path
    code: str
    # Maps each name that a `use` brings into scope to its path, as written.
    imports: dict[str, RustPath]
    # The code without its `use` declarations.
    body: str


def expand(tree: str) -> Iterator[tuple[str, RustPath]]:
    """Yields the name and path of each item in a `use` tree such as `a::{self, b::C as D}`."""
    prefixes: list[RustPath] = [()]
    path: RustPath = ()
    alias = ""
    for token in [*re.findall(r"\bas \w+|\w+|[{},]", tree), ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = ()
        elif token in ",}":
            if path:
                whole = prefixes[-1] + (() if path == ("self",) else path)
                yield alias or whole[-1], whole
            path, alias = (), ""
            if token == "}":
                prefixes.pop()
        elif token.startswith("as "):
            alias = token[3:]
        else:
            path += (token,)


def read(source: Path) -> dict[RustPath, Module]:
    modules = {}
    for file in sorted(source.rglob("*.rs")):
        name = tuple(part for part in file.relative_to(source).with_suffix("").parts if part != "mod")
        if name not in (("lib",), ("main",)):
            code = re.sub(r"//.*", "", file.read_text())
            without_tests = code.split("#[cfg(test)]\nmod tests {")[0]
            use = re.compile(r"^\s*(?:pub(?:\([^)]*\))? )?use ([^;]+);", re.MULTILINE)
            imports = dict(item for tree in use.findall(without_tests) for item in expand(tree))
            modules[name] = Module(file, code, imports, use.sub("", without_tests))
    return modules


def resolve(modules: dict[RustPath, Module], at: RustPath, path: RustPath) -> RustPath:
    """The module that defines what `path` names when it is written in the module `at`."""
    if not path:
        return at
    first, rest = path[0], path[1:]
    if first in ("crate", "super", "self"):
        return resolve(modules, {"crate": (), "super": at[:-1], "self": at}[first], rest)
    if (*at, first) in modules:
        return resolve(modules, (*at, first), rest)
    imported = modules[at].imports.get(first) if at in modules else None
    if imported and imported[0] != first:
        return resolve(modules, at, imported + rest)
    return at


def dependencies(modules: dict[RustPath, Module], name: RustPath) -> set[RustPath]:
    """The modules whose items a module's code names. A mere re-export is not a dependency."""
    paths = {tuple(path.split("::")) for path in re.findall(r"(?<![\w.:])\w+(?:::\w+)*", modules[name].body)}
    found = set()
    for path in paths:
        defined_in = resolve(modules, name, path)
        # A word that is only a module's name is a `mod` declaration or a local variable.
        if defined_in and defined_in[-1] != path[-1] and path[-1] not in ("crate", "super", "self"):
            found.add(defined_in)
    return found - {name}


def faults(modules: dict[RustPath, Module]) -> Iterator[str]:
    graph = {name: dependencies(modules, name) for name in modules}
    for name, module in modules.items():
        layer = name[0]
        for used in sorted({dependency[0] for dependency in graph[name]} - {layer}):
            if DEPTH[used] <= DEPTH[layer]:
                yield f"{module.file}: uses `{used}`, which is not below `{layer}`"
        for pattern, allowed in CONFINED.items():
            if layer not in allowed and (found := re.search(pattern, module.code)):
                yield f"{module.file}: names `{found[0]}`, which `{layer}` may not"
    try:
        TopologicalSorter({name: used for name, used in graph.items() if "tests" not in name}).prepare()
    except CycleError as error:
        yield "These files use each other in a cycle: " + " <- ".join("::".join(name) for name in error.args[1])


def main() -> int:
    found = list(faults(read(Path(__file__).parent.parent / "src")))
    print("\n".join(found) or "Every module uses only those below it, and no files form a cycle.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
