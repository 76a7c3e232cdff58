"""The set-up scripts, run with stand-ins for the programs that they call."""
import os
import re
import shutil
import subprocess
import unittest

from tool import BUILD, ROOT, ToolTest, main


class Scripts(ToolTest):
    def run_script(self, name, **programs):
        """What the script and its stand-ins print, in order."""
        for program, body in programs.items():
            path = self.scratch / program.replace("_", "-")
            path.write_text(f"#!/bin/sh\n{body}\n")
            path.chmod(0o755)
        environment = dict(os.environ, PATH=f"{self.scratch}:{os.environ['PATH']}")
        return subprocess.run([ROOT / "scripts" / name], env=environment, text=True, check=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout

    def test_packages_and_the_use_of_sudo_are_announced_first(self):
        printed = self.run_script(
            "build", id="echo 1000", sudo="echo CALLED >&2", apt_get="exit 1", cmake="",
            dpkg_query='case "$*" in *libwebp-dev) ;; *) printf installed ;; esac')
        before = printed[:printed.index("CALLED")]
        self.assertIn("libwebp-dev", before)
        self.assertIn("sudo", before)
        self.assertNotIn("gcc", before)

    @unittest.skipUnless((BUILD / "build.ninja").exists() and shutil.which("ninja"), "needs Ninja")
    def test_building_makes_every_file_that_is_installed(self):
        printed = self.run_script("build", dpkg_query="printf installed", apt_get="exit 1",
                                  sudo="exit 1", cmake='echo "$*"')
        target = re.search(r"--build build --target (\S+)", printed)[1]
        rules = (BUILD / "cmake_install.cmake").read_text()
        installed = set(re.findall(rf'"{re.escape(str(BUILD))}/([^"$]+)"', rules))
        if "ossa" not in installed:
            self.skipTest("this build installs nothing")

        def ninja(*words):
            return subprocess.check_output(["ninja", "-C", BUILD, "-t", *words], text=True)

        rows = (line.rsplit(": ", 1) for line in ninja("targets", "all").splitlines())
        made = installed & {name for name, rule in rows if rule != "phony"}
        self.assertLessEqual({"libossa.a", "package/ossa.1"}, made)
        self.assertEqual(made - set(re.findall(r'label="([^"]+)"', ninja("graph", target))), set())


if __name__ == "__main__":
    main()
