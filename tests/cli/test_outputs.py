"""No command destroys an input, a read-only file or a user's clip, or misnames what it writes."""
import fcntl
import json
import os
import shutil
import signal
import subprocess

from commands import RUN, CommandTest, commands
from tool import DATA, OSSA, main

WRITERS = [(("bake",), ".ossa"), (("pose",), ".obj"), (("convert",), ".glb"), (("bind",), ".glb"),
           (("play", *RUN), ".glb"), (("ragdoll", "--seconds", 0.1), ".glb"),
           (("retarget", "--onto", "other.glb"), ".glb"), (("render",), ".png")]


class Outputs(CommandTest):
    def clips(self, file):
        listed = json.loads(self.ossa("info", file, "--json").stdout)["clips"]
        return [clip["name"] for clip in listed]

    def test_an_extension_of_another_format(self):
        for command, own in WRITERS:
            for extension in {".fbx", ".GLTF", ".vrm", ".ossa", ".glb"} - {own}:
                self.refused(*command, "k.glb", "-o", "x" + extension, saying=own)
        self.refused("demo", "-o", "x.fbx", saying=".glb")
        for name in ("hero.bytes", "hero", "HERO.OSSA"):
            self.ossa("bake", "k.glb", "-o", name)

    def test_a_vrm_stays_one(self):
        document = {"asset": {"version": "2.0"}, "extensionsUsed": ["VRM"],
                    "extensions": {"VRM": {}}}
        (self.scratch / "avatar.gltf").write_text(json.dumps(document))
        self.ossa("convert", "avatar.gltf", "-o", "avatar.vrm")
        self.ossa("convert", "avatar.vrm", "-o", "avatar.vrm")

    def test_the_input_under_any_name(self):
        (self.scratch / "sub").mkdir()
        for command, extension in (("bake", ".ossa"), ("pose", ".obj"), ("render", ".png")):
            (self.scratch / f"soft{extension}").symlink_to("k.glb")
            os.link(self.scratch / "k.glb", self.scratch / f"hard{extension}")
            for name in ("k.glb", "sub/../k.glb", self.scratch / "k.glb", f"soft{extension}",
                         f"hard{extension}"):
                self.refused(command, "k.glb", "-o", name, saying="destroy the input")
        (self.scratch / "arm.glb").symlink_to("arm.bvh")
        self.refused("convert", "arm.bvh", "-o", "arm.glb", saying="destroy the input")
        (self.scratch / "t.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.refused("pose", "t.obj", "-o", "t.obj", saying="destroy the input")

    def test_the_inputs_of_options(self):
        (self.scratch / "graph").write_text("{}")
        for words in [("convert", "k.glb", "--clips", "other.glb", "-o", "other.glb"),
                      ("bake", "k.glb", "--graph", "graph", "-o", "graph"),
                      ("bind", "k.glb", "--skeleton", "other.glb", "-o", "other.glb"),
                      ("bind", "k.glb", "--transfer", "other.glb", "-o", "other.glb"),
                      ("retarget", "k.glb", "--onto", "other.glb", "-o", "k.glb"),
                      ("retarget", "k.glb", "--onto", "other.glb", "--map", "graph",
                       "-o", "graph")]:
            self.refused(*words, saying="destroy the input")

    def test_the_buffers_and_textures_of_an_input(self):
        for name in ("buffer-name-is-escaped.gltf", "my rig.bin"):
            shutil.copy(DATA / "cases" / name, self.scratch)
        document = json.loads((self.scratch / "buffer-name-is-escaped.gltf").read_text())
        document.update(images=[{"uri": "skin.png"}], textures=[{"source": 0}],
                        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
        (self.scratch / "a.gltf").write_text(json.dumps(document))
        (self.scratch / "skin.png").write_bytes(b"\x89PNG\r\n\x1a\n")
        for command, extension in WRITERS[:-1]:
            self.refused(*command, "a.gltf", "-o", "my rig.bin", saying="part of an input")
        self.refused("convert", "k.glb", "--clips", "a.gltf", "-o", "my rig.bin", saying="part of")
        self.refused("render", "a.gltf", "-o", "./skin.png", saying="part of an input")

    def test_an_input_may_be_replaced_by_more_but_not_by_less(self):
        self.ossa("retarget", "other.glb", "--onto", "k.glb", "-o", "k.glb")
        self.ossa("play", "k.glb", *RUN, "-o", "./k.glb")
        self.ossa("convert", "k.glb", "--clips", "other.glb", "-o", "k.glb")
        self.assertEqual(len(self.clips("k.glb")), 3 * len(self.clips("other.glb")) + 1)
        self.ossa("bake", "k.glb", "-o", "k.ossa")
        self.ossa("bake", "k.ossa", "--clips", "other.glb", "-o", "k.ossa")
        for less in (["--clips-only"], ["--reduce", 0], ["--tolerance", 1]):
            self.refused("bake", "k.ossa", *less, "-o", "k.ossa", saying="something less")

    def test_a_file_that_cannot_be_written_is_found_before_the_input_is_read(self):
        for command, extension in WRITERS:
            kept = self.scratch / f"kept{extension}"
            kept.touch(0o444)
            self.refused(*command, "absent.glb", "-o", kept, saying="read-only", status=1)
            self.refused(*command, "absent.glb", "-o", f"no/x{extension}",
                         saying="cannot write no/", status=1)
            if command != ("bake",):  # which takes a folder
                self.refused(*command, "absent.glb", "-o", self.scratch, saying="directory",
                             status=1)
        (self.scratch / "ossa-demo.webp").touch(0o444)
        self.refused("demo", "--size", "8x8", saying="read-only", status=1)

    def test_a_link_to_a_new_file_stays_a_link(self):
        (self.scratch / "link.ossa").symlink_to("real.ossa")
        self.ossa("bake", "k.glb", "-o", "link.ossa")
        self.assertEqual((self.scratch / "real.ossa").read_bytes()[:4], b"OSSA")

    def test_a_new_clip_never_takes_the_place_of_an_old_one(self):
        for name, *words in (("ragdoll", "--seconds", 0.1), ("play", *RUN)):
            if name in commands():
                self.ossa(name, "k.glb", *words, "-o", "once.glb")
                self.assertIn(f'"{name} 2"',
                              self.ossa(name, "once.glb", *words, "-o", "twice.glb").stderr)
                self.assertEqual(self.clips("twice.glb"), self.clips("once.glb") + [f"{name} 2"])

    def test_a_signal_leaves_no_temporary_file_where_there_are_threads(self):
        """The kernel sends the signal at the moment when a file appears in the folder."""
        for *words, name in (("render", "--size", "8x8", "a.png"), ("bind", "a.glb")):
            for blow in (signal.SIGINT, signal.SIGTERM) if words[0] in commands() else ():
                with self.subTest(words[0], signal=blow):
                    folder = self.scratch / f"{words[0]}{blow}"
                    folder.mkdir()
                    watch = os.open(folder, os.O_RDONLY)
                    self.addCleanup(os.close, watch)

                    def watch_folder():
                        signal.signal(blow, signal.SIG_DFL)
                        fcntl.fcntl(watch, fcntl.F_SETSIG, blow)
                        fcntl.fcntl(watch, fcntl.F_NOTIFY, fcntl.DN_CREATE)

                    done = subprocess.run([OSSA, *words, "k.glb", "-o", folder / name],
                                          cwd=self.scratch, pass_fds=[watch], capture_output=True,
                                          preexec_fn=watch_folder)
                    self.assertEqual(done.returncode, -blow, done.stderr)
                    self.assertLessEqual({path.name for path in folder.iterdir()}, {name})


if __name__ == "__main__":
    main()
