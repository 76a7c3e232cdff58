"""A baked file keeps all that an engine draws with, and says what it does not keep."""
import base64
import json
import math
import random
import subprocess
import unittest
from pathlib import Path

from gltf_builder import Document, png, read, triangle, values, view_bytes
from gltf_tool import GltfTest, needs_judges
from tool import BUILD, DATA, ROOT, SHARED, main, needs_shared

needs_mikktspace = unittest.skipUnless((ROOT / "node_modules" / "mikktspace").is_dir(),
                                       "npm's mikktspace is not installed: run npm install")
KTX2 = b"\xABKTX 20\xBB\r\n\x1A\n" + bytes(68)


def embedded(data):
    return {"uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}


def dressed():
    document = Document(nodes=[{"mesh": 0, "extras": {"socket": "hand"}}], extras={"author": [1]})
    uvs = [document.accessor([[n, 0], [0.5, n], [0.25, 1]]) for n in range(3)]
    primitive = document.mesh(NORMAL=document.accessor([[0, 0, 1]] * 3), TEXCOORD_0=uvs[0],
                              TEXCOORD_1=uvs[1], COLOR_0=document.accessor([[1, 0, 0, 1]] * 3),
                              COLOR_1=document.accessor([[0.125, 0.25, 0.5, 1]] * 3),
                              _HEAT=document.accessor([7, 8, 9]))
    primitive.update(material=0, targets=[{"TEXCOORD_0": uvs[2]}, {
        "COLOR_0": document.accessor([[-1, 0.5, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]])}])
    document["meshes"][0]["extras"] = {"lod": 2}
    document.animate(0, "weights", [0], [0, 1])
    document["animations"][0]["extras"] = {"take": 3}
    moved = {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 2]}}
    document.update(
        images=[embedded(png([[(9, 9, 9, 255)]]))],
        samplers=[{"magFilter": 9728, "minFilter": 9984, "wrapS": 33648}],
        textures=[{"sampler": 0, "source": 0}],
        extensionsUsed=["KHR_texture_transform", "KHR_materials_clearcoat"],
        materials=[{
            "extras": {"shader": "skin"}, "emissiveFactor": [1, 0.5, 0],
            "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 0.5,
                                                       "clearcoatTexture": {"index": 0}}},
            "normalTexture": {"index": 0, "texCoord": 1, "scale": 2},
            "occlusionTexture": {"index": 0, "strength": 0.5}, "emissiveTexture": {"index": 0},
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": moved},
                                     "metallicRoughnessTexture": {"index": 0, "texCoord": 1}}}])
    return document


def rough_sheet():
    """A crumpled grid whose texture folds back on itself, and is cut along a seam."""
    chance, side = random.Random(1), 12
    points = [[x + chance.random() / 2, y + chance.random() / 2, chance.random()]
              for y in range(side) for x in range(side)]
    normals = [[chance.uniform(-0.3, 0.3), chance.uniform(-0.3, 0.3), 1] for _ in points]
    corners = [v for y in range(side - 1) for x in range(side - 1) for a in [y * side + x]
               for v in (a, a + 1, a + side, a + 1, a + side + 1, a + side)]
    uvs = [[abs(x - 6) / 7 + y / 30, (y % 7) / 9 + chance.random() / 40] for x, y, _ in points]
    uvs[40] = uvs[41]  # Triangles whose texture has no area join those around them.
    normals = [[part / math.hypot(*normal) for part in normal] for normal in normals]
    document = Document(nodes=[{"mesh": 0}, {"mesh": 1}])
    document.mesh(points, NORMAL=document.accessor(normals), TEXCOORD_0=document.accessor(uvs))[
        "indices"] = document.accessor(corners, "H")
    document.mesh([points[v] for v in corners],
                  NORMAL=document.accessor([normals[v] for v in corners]),
                  TEXCOORD_0=document.accessor([uvs[v] for v in corners]))
    return document


class WholeAssets(GltfTest):
    def through_baking(self, file):
        self.warnings = self.ossa("bake", file, "-o", "baked.ossa").stderr
        self.assertEqual(self.ossa("convert", "baked.ossa", "-o", "back.glb").stderr, "")
        return read(self.scratch / "back.glb")

    @needs_judges
    def test_materials_attributes_and_extras_come_back(self):
        source = dressed()
        written = self.through_baking(self.save(source))
        self.assertEqual(self.warnings, "")
        for key in ("materials", "textures", "samplers", "extras"):
            self.assertEqual(written[key], source[key], key)
        for key in ("nodes", "animations"):
            self.assertEqual(written[key][0]["extras"], source[key][0]["extras"])
        self.assertEqual(written["meshes"][0]["extras"]["lod"], 2)
        old, new = (each["meshes"][0]["primitives"][0] for each in (source, written))
        for before, after in zip([old["attributes"], *old["targets"]],
                                 [new["attributes"], *new["targets"]]):
            for name, accessor in before.items():
                self.assertEqual(values(written, after[name]), values(source, accessor), name)
        self.assert_valid([self.scratch / "back.glb"])

    def test_ktx2_stays_encoded(self):
        document = triangle()
        document.update(images=[embedded(KTX2)], materials=[{"emissiveTexture": {"index": 0}}],
                        textures=[{"extensions": {"KHR_texture_basisu": {"source": 0}}}])
        written = self.through_baking(self.save(document))
        self.assertEqual(written["textures"], document["textures"])
        self.assertEqual(view_bytes(written, written["images"][0]["bufferView"]), KTX2)
        self.assertEqual(written["extensionsRequired"], ["KHR_texture_basisu"])

    def test_vrm_0_toon_shading_becomes_mtoon(self):
        """Its ramp runs from 0 to 0.5, and 1.0's from -1 + toony to 1 - toony, less the shift."""
        document = triangle()
        document.update(materials=[{}], extensions={"VRM": {"materialProperties": [{
            "shader": "VRM/MToon", "vectorProperties": {"_ShadeColor": [0.5, 1, 0, 1]},
            "floatProperties": {"_ShadeToony": 0.5, "_OutlineWidth": 25,
                                "_OutlineWidthMode": 1}}]}})
        written = self.through_baking(self.save(document))
        mtoon = written["materials"][0]["extensions"]["VRMC_materials_mtoon"]
        self.assert_positions([mtoon["shadeColorFactor"]], [[0.21404, 1, 0]], 1e-5)
        self.assertEqual([mtoon[key] for key in ("shadingToonyFactor", "shadingShiftFactor",
                                                 "outlineWidthFactor", "outlineWidthMode")],
                         [0.75, -0.25, 0.25, "worldCoordinates"])

    def test_a_graph_comes_back(self):
        self.ossa("convert", DATA / "release-0.1" / "demo.ossa", "-o", "back.glb")
        played = [self.ossa("play", file, "--seconds", 1, "--step", 1).stdout
                  for file in (DATA / "release-0.1" / "demo.ossa", "back.glb")]
        self.assertIn("idle", played[0])
        self.assertEqual(*played)

    def test_what_is_dropped_is_named(self):
        self.through_baking(DATA / "gltf" / "everything.gltf")
        for part in ("cameras: 1 is left out", "VENDOR_notes is left out", "a hidden mesh"):
            self.assertIn(part, self.warnings)

    def corners(self, file):
        return subprocess.run([BUILD / "tests" / "gltf" / "test_gltf_tangents", file],
                              check=True, stdout=subprocess.PIPE).stdout

    def errors_of_tangents(self, file):
        return json.loads(subprocess.run(["node", Path(__file__).with_name("mikktspace.js")],
                                         input=self.corners(file), check=True,
                                         stdout=subprocess.PIPE).stdout)

    def tangents(self, points, uvs):
        """By corner, of triangles whose normals all point along z."""
        document = Document(nodes=[{"mesh": 0}])
        document.mesh(points, NORMAL=document.accessor([[0, 0, 1]] * len(points)),
                      TEXCOORD_0=document.accessor(uvs))
        return [list(map(float, line.split()[9:12]))
                for line in self.corners(self.save(document)).splitlines()]

    def test_opposed_tangents_do_not_cancel(self):
        """A sheet is folded flat along y, so u grows along x and then back."""
        points = [[0, 0, 0], [0, 1, 0], [-1, 0, 0], [0, 1, 0], [0, 0, 0], [-1, 0, -1]]
        uvs = [[0, 1], [0, 0], [-1, 1], [0, 0], [0, 1], [1, 1]]
        self.assert_positions(sorted(self.tangents(points, uvs)),
                              [[-1, 0, 0]] * 3 + [[1, 0, 0]] * 3)

    def test_a_corner_with_no_angle_still_follows_u(self):
        """The triangle stands along its normals, from where two of its corners are lines."""
        self.assert_positions(self.tangents([[0, 0, 0], [6, 8, 0], [3, 4, 1]],
                                            [[0, 1], [1, 1], [0.5, 0]]), [[0.6, 0.8, 0]] * 3)

    @needs_mikktspace
    def test_tangents_are_mikktspaces(self):
        errors = self.errors_of_tangents(self.save(rough_sheet()))
        self.assertEqual(len(errors), 2 * 11 * 11 * 6)
        self.assertLess(max(errors), 0.01)

    @needs_mikktspace
    @needs_shared
    def test_tangents_of_a_real_model_are_mikktspaces(self):
        errors = self.errors_of_tangents(next((SHARED / "models").rglob("horse-animations.glb")))
        self.assertLess(max(errors), 0.1)


if __name__ == "__main__":
    main()
