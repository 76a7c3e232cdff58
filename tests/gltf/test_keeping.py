"""What converting and editing must keep of a glTF file, and what they must not."""
from gltf_builder import pack, png, read, triangle, values
from gltf_tool import GltfTest, needs_judges
from tool import DATA, main, read_obj

FILES = DATA / "gltf"


def takes(count):
    """Clips "take0" on, whose keys all lie in one view, as Maya and Unity export them."""
    document = triangle()
    keys = [[[take + 0.25, 7, 7], [take + 0.75, 8, 8]] for take in range(count)]
    view = document.view(b"".join(map(pack, keys)))
    times = document.accessor([0, 1], bounds=True)
    for take in range(count):
        output = document.add("accessors", bufferView=view, byteOffset=24 * take, count=2,
                              componentType=5126, type="VEC3")
        document.add("animations", name=f"take{take}", extras={"id": take},
                     samplers=[{"input": times, "output": output}],
                     channels=[{"sampler": 0, "target": {"node": 0, "path": "translation"}}])
    return document, keys


class Keeping(GltfTest):
    def run_on(self, command, content, *flags):
        self.done = self.ossa(command, self.save(content) if isinstance(content, dict) else content,
                              *flags, "-o", "out.glb")
        return read(self.scratch / "out.glb")

    @needs_judges
    def test_nothing_of_a_dropped_clip_is_left(self):
        document, keys = takes(50)
        written = self.run_on("edit", document, "--keep", "take7", "--keep", "take30")
        self.assertEqual(len(written.data), 36 + 8 + 2 * 24)
        self.assertEqual(len(written["accessors"]), 4)
        self.assertEqual([values(written, clip["samplers"][0]["output"])
                          for clip in written["animations"]], [keys[7], keys[30]])
        self.assert_valid([self.scratch / "out.glb"])

    def test_an_unknown_extension_keeps_its_accessor(self):
        document, keys = takes(5)
        document.update(extensionsUsed=["ACME_path"], extensions={"ACME_path": {"accessor": 6}})
        written = self.run_on("edit", document, "--keep", "take4")
        self.assertEqual(values(written, 6), keys[4])
        self.assertNotIn(pack(keys[3]), written.data)

    def test_a_renamed_clip_keeps_its_own_extras(self):
        written = self.run_on("edit", takes(3)[0], "--drop", "take0", "--clip", "take2",
                              "--rename", "take0")
        self.assertEqual([(clip["name"], clip["extras"]) for clip in written["animations"]],
                         [("take1", {"id": 1}), ("take0", {"id": 2})])

    def test_a_trimmed_clip_is_not_held_open_by_a_channel_that_does_not_play(self):
        document = takes(1)[0]
        document["materials"] = [{}]
        document.point("/materials/0/alphaCutoff", [0, 1], [0, 1])
        written = self.run_on("edit", document, "--trim", "0:0.5")
        self.assertEqual(len(written["animations"][0]["channels"]), 1)
        self.assertIn("outlast the edited clip", self.done.stderr)

    @needs_judges
    def test_an_empty_mesh_keeps_the_others_numbers(self):
        written = self.run_on("convert", FILES / "vrm0-empty-mesh.gltf")
        bind = written["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"][0]["binds"][0]
        self.assertEqual(written["meshes"][bind["mesh"]]["name"], "face")
        self.assertEqual(len(self.pose("out.glb")), 6)
        self.assert_valid([self.scratch / "out.glb"])

    def test_numbers_keep_their_spelling(self):
        source = read(FILES / "huge-integer-in-extras.gltf")
        written = self.run_on("convert", FILES / "huge-integer-in-extras.gltf")
        self.assertIs(type(written["accessors"][0]["count"]), int)
        self.assertEqual(repr(written.get("extras")), repr(source.get("extras")))
        document = triangle(extras={"id": 2**70 + 1})
        self.assertEqual(self.run_on("convert", document)["nodes"][0]["extras"], {"id": 2**70 + 1})

    def test_half_an_emoji_costs_no_other_character(self):
        self.ossa("check", FILES / "name-with-half-an-emoji.gltf")
        text = triangle(name="@").text().replace("@", r"a\ud83db\udc00\ud83d\ude00\\ud83d\ud83d")
        written = self.run_on("convert", self.save(text))
        self.assertEqual(written["nodes"][0]["name"], "a\ufffdb\ufffd\U0001F600\\ud83d\ufffd")

    @needs_judges
    def test_draco_primitives_may_share_accessors(self):
        self.run_on("convert", FILES / "draco-shared-indices.gltf")
        self.assert_valid([self.scratch / "out.glb"])
        document = read(FILES / "draco-shared-indices.gltf")
        del document["buffers"]
        document["meshes"][0]["primitives"][1]["attributes"]["POSITION"] = 0
        for file in (FILES / "draco-shared-indices.gltf", "out.glb", self.save(document)):
            self.assertEqual(max(x for x, _, _ in self.pose(file)), 6)
            face = (self.scratch / "pose.obj").read_text().splitlines()[-1].split()
            self.assertEqual([corner.split("/")[0] for corner in face], ["f", "5", "7", "8"])

    def test_an_invisible_node_stays_in_its_scene(self):
        written = self.run_on("convert", FILES / "hidden-node.glb")
        self.assertEqual(written["nodes"], read(FILES / "hidden-node.glb")["nodes"])
        self.assertEqual(written["scenes"], [{"nodes": [0, 1]}])
        self.assertEqual(len(self.pose("out.glb")), 3)

    def test_a_primitive_without_normals_stays_flat(self):
        document = triangle()
        document["meshes"].clear()
        primitive = document.mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
        primitive["indices"] = document.accessor([0, 1, 2, 0, 3, 1], "H")
        written = self.run_on("convert", document)
        self.assertEqual(list(written["meshes"][0]["primitives"][0]["attributes"]), ["POSITION"])
        self.ossa("bake", "out.glb", "-o", "baked.ossa")
        self.ossa("convert", "baked.ossa", "-o", "back.glb")
        self.pose("back.glb")
        normals = {tuple(round(part, 2) for part in normal)
                   for normal in read_obj(self.scratch / "pose.obj", "vn")}
        self.assertEqual(normals, {(0, 0, 1), (0, 1, 0)})

    def test_check_finds_a_texture_that_cannot_be_decoded(self):
        document = triangle()
        document.update(images=[{"uri": "skin.png"}], textures=[{"source": 0}],
                        materials=[{"normalTexture": {"index": 0}}])
        picture = png([[(x, y, 0, 255) for x in range(9)] for y in range(9)])
        self.save(picture, "skin.png")
        self.assertEqual(self.ossa("check", self.save(document)).stderr, "")
        self.save(picture[:60], "skin.png")
        self.assertRegex(self.ossa("check", "model.gltf").stderr, r"images\[0\].* is damaged")


if __name__ == "__main__":
    main()
