"""A full disk or an interrupt never damages an existing output file."""
import resource
import signal
import subprocess
import time

from gltf_builder import triangle
from tool import DATA, OSSA, ToolTest, main

MODEL = DATA / "cases" / "prop-under-a-joint.gltf"
OLD = b"the work of a week"


def leave_room_for_a_few_bytes():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


class Output(ToolTest):
    def names(self):
        return sorted(file.name for file in self.scratch.iterdir())

    def test_full_disk(self):
        for name, *command in (("out.obj", "pose"), ("out.ossa", "bake"), ("out.glb", "convert"),
                               ("out.glb", "play", "--clip", 0, "--seconds", 1, "--step", 0.1)):
            with self.subTest(command[0]):
                output = self.scratch / name
                output.write_bytes(OLD)
                done = self.ossa(*command, MODEL, "-o", name, status=1,
                                 preexec_fn=leave_room_for_a_few_bytes)
                self.assertIn(f"cannot write {name}", done.stderr)
                self.assertEqual(output.read_bytes(), OLD)
                self.assertEqual(self.names(), [name])
                output.unlink()

    def test_bad_input(self):
        (self.scratch / "out.glb").write_bytes(OLD)
        self.ossa("convert", DATA / "bad-cases" / "node-cycle.gltf", "-o", "out.glb", status=1)
        self.assertEqual((self.scratch / "out.glb").read_bytes(), OLD)

    def test_interrupt(self):
        """Strikes as soon as anything in the folder changes, which is while the file is written."""
        document = triangle()
        document.view(bytes(16 << 20))
        (self.scratch / "in.glb").write_bytes(document.glb())
        output = self.scratch / "out.glb"
        self.ossa("convert", "in.glb", "-o", output)
        whole = output.read_bytes()
        for blow in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(blow.name):
                output.write_bytes(OLD)
                tool = subprocess.Popen([OSSA, "convert", "in.glb", "-o", output], cwd=self.scratch)
                while (tool.poll() is None and len(self.names()) == 2
                       and output.stat().st_size == len(OLD)):
                    time.sleep(0.001)
                tool.send_signal(blow)
                tool.wait()
                self.assertTrue(output.read_bytes() in (OLD, whole))
                if blow != signal.SIGKILL:
                    self.assertEqual(self.names(), ["in.glb", "out.glb"])


if __name__ == "__main__":
    main()
