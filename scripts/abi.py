#!/usr/bin/env python3
"""Lists the public ABI: functions, struct layouts on 64-bit platforms, and constants.

    scripts/abi.py           compares the headers with include/abi.txt
    scripts/abi.py --write   rewrites that file
"""
import difflib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"
LIST = INCLUDE / "abi.txt"
NOT_ABI = re.compile(r"OSSA_(API|INLINE|VERSION_\w+)")


def clang(source, *flags):
    return subprocess.run(["clang", "-std=c11", f"-I{INCLUDE}", "-xc", "-", *flags], input=source,
                          stdout=subprocess.PIPE, text=True, check=True).stdout


def include_all():
    return "".join(f"#include <ossa/{path.name}>\n" for path in sorted(INCLUDE.glob("ossa/*.h")))


def declarations():
    """The syntax tree of each declaration whose name starts with ossa_."""
    text = clang(include_all(), "-fsyntax-only", "-Xclang", "-ast-dump=json",
                 "-Xclang", "-ast-dump-filter=ossa_")
    return [json.loads(tree) for tree in re.findall(r"^\{$.*?^\}$", text, re.M | re.S)]


def exported_functions():
    """Inline functions have exported twins, but for the wrappers of *_fill_defaults."""
    return {node["name"] for node in declarations()
            if node["kind"] == "FunctionDecl" and
            (not node.get("inline") or not node["name"].endswith("_defaults"))}


def lines_of(node):
    """Yields each line as a printf format and its arguments, since only C knows the numbers."""
    name, kind = node["name"], node["kind"]
    spelled = node.get("type", {}).get("qualType")
    if kind == "FunctionDecl":
        yield f"{'inline' if node.get('inline') else 'function'} {name}: {spelled}", []
    elif kind == "TypedefDecl" and not spelled.endswith(f" {name}"):
        yield f"typedef {name}: {spelled}", []
    elif kind == "RecordDecl" and node.get("completeDefinition"):
        record = f"{node['tagUsed']} {name}"
        yield f"struct {name}: size %zu, alignment %zu", [f"sizeof({record})",
                                                          f"_Alignof({record})"]
        for field in node["inner"]:
            if field["kind"] == "FieldDecl":
                spelled = re.sub(r"\(unnamed.*?\)", "", field["type"]["qualType"])
                yield (f"struct {name}: at %5zu {field['name']}: {spelled}",
                       [f"offsetof({record}, {field['name']})"])


def list_abi():
    lines = [line for node in declarations() for line in lines_of(node)]
    # Once macros are expanded, the names in capitals that remain are enumerators.
    for name in set(re.findall(r"\bOSSA_\w+", clang(include_all(), "-E", "-P"))):
        lines.append((f"enum {name}: %lld", [f"(long long){name}"]))
    calls = "".join(f"printf({', '.join([json.dumps(text + chr(10)), *values])});"
                    for text, values in lines)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "abi"
        clang(f"{include_all()}#include <stdio.h>\nint main(void) {{ {calls} }}", "-o", program)
        found = subprocess.check_output([program], text=True).splitlines()
    macros = re.findall(r"^#define (OSSA_\w+)((?:\(.*?\))?) (.+)$",
                        clang(include_all(), "-E", "-dM"), re.M)
    found += [f"macro {name}{parameters}: {body}" for name, parameters, body in macros
              if not NOT_ABI.fullmatch(name)]
    return sorted(set(found))


def main(arguments):
    if arguments == ["--write"]:
        LIST.write_text("\n".join(list_abi()) + "\n")
        return 0
    if arguments:
        print(__doc__, file=sys.stderr)
        return 2
    changes = list(difflib.unified_diff(LIST.read_text().splitlines(), list_abi(), str(LIST),
                                        "the headers", n=0, lineterm=""))
    if changes:
        print(*changes, sep="\n")
        print("\nA line with - breaks programs built for an earlier release, unless it is the size"
              "\nof an options struct that grew at its end. `scripts/abi.py --write` accepts all.")
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
