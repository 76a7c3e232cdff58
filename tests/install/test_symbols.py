"""What the libraries export, and what the runtime asks of the system."""
import re
import sys
import unittest

from stranger import run
from tool import BUILD, ROOT, main

sys.path.append(str(ROOT / "scripts"))
import abi  # noqa: E402

# No files, threads, clocks, printing or exit, and of libm only what rounds alike everywhere.
ALLOWED = re.compile(r"""
    [cm]alloc | free | qsort | bsearch | v?snprintf | mem(chr|cmp|cpy|move|set) | bcmp
    | str(chr|rchr|cmp|ncmp|len|str|spn|cspn)
    | (sqrt|floor|ceil|trunc|l?l?round|rint|nearbyint|fmod|fmin|fmax|ldexp|frexp|nextafter)f?
    | __stack_chk_fail | __(mem|vsn|sn)\w+_chk""", re.X)


def symbols(library, *flags):
    lines = run("nm", "--portability", *flags, library).splitlines()
    return {line.split()[0].partition("@")[0] for line in lines if not line.endswith(":")}


class Symbols(unittest.TestCase):
    def test_shared_libraries_export_the_headers_functions_and_nothing_else(self):
        exported = [name for library in BUILD.glob("libossa*.so")
                    for name in symbols(library, "--dynamic", "--defined-only")]
        self.assertEqual(len(exported), len(set(exported)), "exported twice")
        declared = abi.exported_functions()
        self.assertEqual(set(exported) - declared, set())
        optional = ("bind", "ode", "vulkan", "webgpu")
        if all((BUILD / f"libossa_{name}.so").exists() for name in optional):
            self.assertEqual(declared - set(exported), set())

    def test_archives_define_no_name_that_could_clash(self):
        archives = [BUILD / "libossa.a", *BUILD.glob("src/*/libossa_*.a"),
                    *BUILD.glob("backends/*/libossa_*.a")]
        for archive in archives:
            names = symbols(archive, "--extern-only", "--defined-only")
            # The rest are the C++ templates that Draco's headers instantiate.
            self.assertEqual({name for name in names if not re.match(r"ossa_|_Z|DW\.ref", name)},
                             set(), archive.name)

    def test_the_runtime_needs_only_a_little_of_libc_and_libm(self):
        runtime = BUILD / "libossa.a"
        needed = symbols(runtime, "--undefined-only") - symbols(runtime, "--defined-only")
        needed.discard("_GLOBAL_OFFSET_TABLE_")
        self.assertIn("free", needed)
        self.assertEqual({name for name in needed if not ALLOWED.fullmatch(name)}, set())

    def test_the_runtime_has_no_global_state(self):
        sections = re.findall(r"^(\.t?(?:data|bss)\S*) +(\d+)",
                              run("size", "-A", BUILD / "libossa.a"), re.M)
        self.assertTrue(sections)
        self.assertEqual([name for name, size in sections
                          if size != "0" and not name.startswith(".data.rel.ro")], [])


if __name__ == "__main__":
    main()
