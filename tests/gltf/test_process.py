"""Loading leaves the caller's process standing, in any locale and with little memory."""
import os
import resource
import shutil
import subprocess
import unittest
from pathlib import Path

from gltf_builder import triangle
from gltf_tool import GltfTest
from tool import BUILD, OSSA, main

SANITIZED = b"__asan_init" in OSSA.read_bytes() or b"__tsan_init" in OSSA.read_bytes()


class Process(GltfTest):
    @unittest.skipUnless(shutil.which("localedef") and Path("/usr/share/i18n/locales").is_dir(),
                         "the sources of the locales are not installed")
    def test_threads_load_and_write_in_locales_of_their_own(self):
        """Pashto's decimal separator is two bytes long, and German's is a comma."""
        for name, charset in (("ps_AF", "UTF-8"), ("de_DE", "ISO-8859-1")):
            subprocess.run(["localedef", "-i", name, "-f", charset, self.scratch / name],
                           check=True)
        # glibc's newlocale leaks its copy of LOCPATH.
        environment = {**os.environ, "LOCPATH": self.scratch, "ASAN_OPTIONS": "detect_leaks=0"}
        subprocess.run([BUILD / "tests" / "gltf" / "test_gltf_locales", "ps_AF", "de_DE"],
                       env=environment, check=True)

    @unittest.skipIf(SANITIZED, "sanitizers need all the address space")
    def test_short_of_memory_it_says_so(self):
        document = triangle()
        document.data += bytes(6 << 20)
        file = self.save(document.text().replace("A" * 100, "A" * 99 + "\\u0041"))
        outcomes = set()
        for megabytes in range(40, 400, 6):
            limits = (megabytes << 20,) * 2
            done = subprocess.run([OSSA, "info", file], capture_output=True, text=True, timeout=20,
                                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limits))
            if done.returncode != 127 and "ossa:" in done.stderr:  # It got as far as starting.
                outcomes.add((done.returncode, done.stderr.split(": ")[-1].strip()))
            elif outcomes:
                self.assertEqual(done.returncode, 0, done.stderr)
                break
        self.assertEqual(outcomes, {(1, "out of memory")})


if __name__ == "__main__":
    main()
