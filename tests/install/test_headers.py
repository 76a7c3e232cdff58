"""The public headers stand alone, and compile as C11, C++17 and C++20."""
import os
import re
import unittest

from stranger import run
from tool import ROOT, main

INCLUDE = ROOT / "include"
HEADERS = sorted(INCLUDE.glob("ossa/*.h"))
FLAGS = ["-fsyntax-only", f"-I{INCLUDE}", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion",
         "-Wshadow", "-Werror"]


class Headers(unittest.TestCase):
    def test_each_compiles_alone(self):
        run("gcc", "-xc", "-std=c11", *FLAGS, *HEADERS)

    def test_all_compile_together_in_both_languages(self):
        includes = [f"--include={header}" for header in HEADERS]
        for compiler in ("gcc", "clang"):
            run(compiler, "-xc", "-std=c11", *FLAGS, *includes, os.devnull)
            run(compiler, "-xc++", "-std=c++17", *FLAGS, *includes, os.devnull)

    def test_a_graph_is_described_in_cpp_20(self):
        for compiler in ("gcc", "clang"):
            run(compiler, "-xc++", "-std=c++20", *FLAGS, "-Wno-missing-field-initializers",
                ROOT / "tests/install/graph_in_cpp.cpp")

    def test_each_function_has_c_linkage(self):
        for header in HEADERS:
            before, _, rest = header.read_text().partition("\nOSSA_BEGIN_DECLARATIONS\n")
            after = rest.partition("\nOSSA_END_DECLARATIONS\n")[2]
            self.assertNotRegex(before + after, r"(?m)^OSSA_API", header.name)

    def test_the_umbrella_has_all_but_the_back_ends(self):
        included = re.findall(r"#include <ossa/(\w+\.h)>", (INCLUDE / "ossa/ossa.h").read_text())
        wanted = [header.name for header in HEADERS
                  if not re.match(r"ossa\.|ode|vulkan|webgpu", header.name)]
        self.assertEqual(sorted(included), wanted)


if __name__ == "__main__":
    main()
