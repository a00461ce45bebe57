"""Puts the mutants of one source file behind switches."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import tree_sitter_rust
from state import Form, Mutant
from tree_sitter import Language, Node, Parser

PARSER = Parser(Language(tree_sitter_rust.language()))
SWITCH = "receipt_record::switch::"
OPERATIONS = ("binary_expression", "unary_expression", "parenthesized_expression")


def ancestors(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def mark(form: Form, number: int, code: str) -> str:
    """If the compiler objects to `code`, the mutant is to take this form."""
    return f"/*<{form} {number}*/{code}/*{form} {number}>*/"


def marks(source: bytes) -> Iterator[tuple[int, int, Form, int]]:
    for opening in re.finditer(rb"/\*<((\w+) (\d+))\*/", source):
        end = source.index(b"/*%s>*/" % opening[1], opening.end())
        yield opening.start(), end, Form(opening[2].decode()), int(opening[3])


class Source:
    def __init__(self, code: bytes) -> None:
        self.code = code
        self.lines = code.decode().split("\n")
        self.root = PARSER.parse(code).root_node
        # For each node that is switched: a mutant, and the node's text with that mutant in it.
        self.sites: dict[Node, list[tuple[Mutant, str]]] = defaultdict(list)

    def offset(self, place: dict[str, int]) -> int:
        *above, line = self.lines[: place["line"]]
        return len("\n".join([*above, line[: place["column"] - 1]]).encode())

    def add(self, number: int, listed: dict[str, Any]) -> Mutant:
        """Takes one entry of `cargo mutants --list --json`."""
        place, genre, new = listed["span"]["start"], listed["genre"], listed["replacement"]
        start, end = self.offset(place), self.offset(listed["span"]["end"])
        around = list(ancestors(self.root.descendant_for_byte_range(start, end)))
        item = next((node for node in around if node.type == "function_item"), self.root)
        identity = (listed["file"], text(item), start - item.start_byte, genre, new)
        mutant = Mutant(
            number=number,
            key=hashlib.sha256(repr(identity).encode()).hexdigest()[:16],
            file=listed["file"],
            name=listed["name"],
            source=self.lines[place["line"] - 1].strip(),
            form=Form.REACHED,
        )
        site = find_site(genre, around)
        constant = next((node for node in around if node.type == "const_item"), None)
        if constant and (uses := uses_of(constant)):
            changed = self.changed(constant, start, end, new) + text(uses[0])
            mutant.form = Form.COMPARED
            for use in uses:
                self.sites[use].append((mutant, changed))
        elif site is None or is_constant(around):
            mutant.form = Form.UNSWITCHED
        elif site.type == "let_chain":
            # Its `&&` cannot become `||`. As a guard, it binds names that no switch can carry.
            mutant.form = Form.UNSWITCHED if genre == "MatchArmGuard" else Form.UNVIABLE
        elif genre == "MatchArm" and re.fullmatch(r"(?!true|false)[a-z_]+", text(site)):
            mutant.form = Form.UNVIABLE  # It is the arm that takes all the rest.
        else:
            if genre == "StructField" and self.code[end : end + 1] == b",":
                end += 1
            if genre == "MatchArmGuard" or site.type in OPERATIONS:
                mutant.form = Form.COMPARED
            changed = new if genre == "FnValue" else self.changed(site, start, end, new)
            self.sites[site].append((mutant, changed))
        return mutant

    def changed(self, node: Node, start: int, end: int, new: str) -> str:
        before, after = self.code[node.start_byte : start], self.code[end : node.end_byte]
        return f"{before.decode()} {new} {after.decode()}"

    def render(self) -> bytes:
        code = self.rendered(self.root)
        code = re.sub(r"\b(std::sync::)?LazyLock(?=<|::new)", SWITCH + "Lazy", code)
        return code.encode()

    def rendered(self, node: Node) -> str:
        code, at = "", node.start_byte
        for child in node.children:
            code += self.code[at : child.start_byte].decode() + self.rendered(child)
            at = child.end_byte
        code += self.code[at : node.end_byte].decode()
        live = [pair for pair in self.sites.get(node, []) if pair[0].is_switched]
        return switched(node, code, live) if live else code


def find_site(genre: str, around: list[Node]) -> Node | None:
    def nearest(kind: str) -> Node | None:
        return next((node for node in around if node.type == kind), None)

    if genre == "FnValue":
        function = nearest("function_item")
        return function and function.child_by_field_name("body")
    if genre == "StructField":
        return nearest("struct_expression")
    if genre == "MatchArm":
        arm = nearest("match_arm")
        return arm and arm.child_by_field_name("pattern")
    if genre == "MatchArmGuard":
        pattern = nearest("match_pattern")
        return pattern and pattern.child_by_field_name("condition")
    site = around[1]
    if site.type in ("compound_assignment_expr", "let_chain"):
        return site
    # A new operator may bind otherwise than the old, so the whole chain is the site.
    while site.parent and site.parent.type in OPERATIONS and not text(site.parent).startswith("*"):
        site = site.parent
    return site if site.type in OPERATIONS else None


def uses_of(constant: Node) -> list[Node]:
    """Where a private constant is used in its file, if a switch can stand at each of those places."""
    name, uses, left = constant.child_by_field_name("name"), [], [constant.parent or constant]
    while left:
        left += (node := left.pop()).children
        if node.type == "identifier" and node != name and text(node) == text(name):
            uses.append(node)
    is_fixed = any(is_constant(list(ancestors(use))) for use in uses)
    return [] if is_fixed or text(constant).startswith("pub") else uses


def is_constant(around: list[Node]) -> bool:
    for node in around:
        if node.type == "function_item":
            return any(n.type == "function_modifiers" and "const" in text(n) for n in node.children)
        if node.type == "closure_expression":
            return False
        if node.type in ("const_item", "static_item", "const_block", "enum_item", "array_type"):
            return True
    return False


def switched(site: Node, original: str, live: list[tuple[Mutant, str]]) -> str:
    """The code for `site`, which is `original` unless one of its mutants is on."""
    which = f"{SWITCH}among({[mutant.number for mutant, _ in live]})"
    reached = "".join(f"{SWITCH}infect({m.number});" for m, _ in live if m.form == Form.REACHED)
    if site.type == "match_pattern":
        code = f"{original} if {which} == 0 && {{ {reached} true }}"
    else:
        compared = "".join(
            mark(Form.REACHED, m.number, f"{SWITCH}compare({m.number}, &value_, &|| {{ {new} }});")
            for m, new in live
            if m.form == Form.COMPARED
        )
        if compared:
            original = f"let value_ = {original}; {compared} value_"
        returns = site.parent.child_by_field_name("return_type") if site.parent else None
        if site.type == "block" and re.match(r"impl \w*Iterator", text(returns)):
            # Every arm must be of one type.
            either = "{}.into_iter().flatten().chain(Vec::from_iter({}))".format
            original = either(f"Some({original})", "[]")
            live = [(mutant, either("None", new)) for mutant, new in live]
        arms = "".join(mark(Form.UNVIABLE, m.number, f"{m.number} => {{ {n} }}") for m, n in live)
        code = f"match {which} {{ 0 => {{ {reached} {original} }} {arms} _ => unreachable!() }}"
        code = f"{{ {code} }}" if site.type == "block" else f"({code})"
    for mutant, _ in live:
        code = mark(Form.UNSWITCHED, mutant.number, code)
    return code
