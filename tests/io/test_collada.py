"""COLLADA, in small files that the tests write. The values are worked out by hand."""
import zipfile

import numpy as np
from scene_tool import PNG, SceneTest
from tool import DATA, main

POINTS = np.array([[1, 0, 0], [0, 2, 0], [0, 0, 3]])
IDENTITY = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"
TRIANGLE = '<triangles material="s"><input semantic="VERTEX" offset="0"/><p>0 1 2</p></triangles>'
SHOWN = '<instance_geometry url="#g"/>'


def source(name, values, stride=1, kind="float"):
    return (f'<source id="{name}"><{kind}_array>{values}</{kind}_array><technique_common>'
            f'<accessor count="{len(values.split()) // stride}" stride="{stride}"/>'
            "</technique_common></source>")


def inputs(**sources):
    return "".join(f'<input semantic="{semantic}" source="#{name}" offset="{offset}"/>'
                   for offset, (semantic, name) in enumerate(sources.items()))


def geometry(name="g", points="1 0 0 0 2 0 0 0 3", faces=TRIANGLE):
    return (f'<library_geometries><geometry id="{name}"><mesh>{source(name + "p", points, 3)}'
            f'<vertices>{inputs(POSITION=name + "p")}</vertices>{faces}</mesh></geometry>'
            "</library_geometries>")


def animation(target, times, values, kind="LINEAR", tangents=(), name="a", behavior=""):
    lists = {"INPUT": times, "OUTPUT": values, **dict(zip(("IN_TANGENT", "OUT_TANGENT"), tangents))}
    sources = "".join(source(name + semantic, text) for semantic, text in lists.items())
    used = inputs(**{semantic: name + semantic for semantic in (*lists, "INTERPOLATION")})
    return (f'<animation id="{name}">{sources}{source(name + "INTERPOLATION", kind, 1, "Name")}'
            f'<sampler id="{name}s" {behavior}>{used}</sampler>'
            f'<channel source="#{name}s" target="{target}"/></animation>')


def document(node=SHOWN, animations="", more="", shape=None):
    return (f'<COLLADA>\n{shape or geometry()}\n{more}<library_animations>{animations}'
            f'</library_animations>\n<library_visual_scenes><visual_scene><node id="n">{node}'
            "</node></visual_scene></library_visual_scenes></COLLADA>")


class ColladaTest(SceneTest):
    def save(self, *parts, **named):
        return self.write("file.dae", document(*parts, **named))


class Nodes(ColladaTest):
    def test_units_and_up_axes(self):
        for up, expected in {"X": [[0, 1, 0], [-2, 0, 0], [0, 0, 3]], "Y": POINTS,
                             "Z": [[1, 0, 0], [0, 0, -2], [0, 3, 0]]}.items():
            asset = f'<asset><unit meter="0.5"/><up_axis>\n {up}_UP </up_axis></asset>'
            self.check_pose(self.save(more=asset), np.array(expected) / 2)

    def test_each_transform(self):
        for stack, expected in [
                ("<translate>1 0 0</translate><rotate>0 0 2 90</rotate><scale>2 1 1</scale>",
                 [[1, 2, 0], [-1, 0, 0], [1, 0, 3]]),
                ("<scale>2 1 1</scale><rotate>0 0 1 45</rotate>",
                 [[2**0.5, 0.5**0.5, 0], [-8**0.5, 2**0.5, 0], [0, 0, 3]]),
                ("<matrix>1 1 0 5 0 1 0 0 0 0 1 0 0 0 0 1</matrix>",
                 [[6, 0, 0], [7, 2, 0], [5, 0, 3]]),
                ("<lookat>5 0 0 0 0 0 0 1 0</lookat>", [[5, 0, -1], [5, 2, 0], [8, 0, 0]]),
                ("<skew>45 0 1 0 1 0 0</skew>", [[1, 0, 0], [2, 2, 0], [0, 0, 3]])]:
            self.check_pose(self.save(stack + SHOWN), expected)

    def test_instances_of_nodes(self):
        library = f'<library_nodes><node id="l">{SHOWN}</node></library_nodes>'
        twice = ('<instance_node url="#l"/><node><translate>0 1 0</translate>'
                 '<instance_node url="#l"/></node>')
        self.check_pose(self.save(twice, more=library), [*POINTS, *(POINTS + [0, 1, 0])])
        self.check_refused(self.save('<instance_node url="#n"/>'), '"n" contains itself')

    def test_text_as_programs_save_it(self):
        text = document(shape=geometry(points="\n\t1,0  0\r\n0 0 2e0\t0 0 0 +3. "))
        named = text.replace('id="n"', 'id="n" name="\xe9"')
        for data in (b"\xef\xbb\xbf" + named.encode(), named.encode("utf-16"),
                     b'\n<?xml version="1.0" encoding="utf-8"?>' + named.encode("latin-1") + b"\0"):
            self.check_pose(self.write("file.dae", data), POINTS)
            self.assertEqual(self.names("file.dae", "joints"), ["RootNode", "\xe9"])

    def test_errors_name_the_line(self):
        for text, message in [
                (document()[:-30], "line 4: the file is cut short"),
                (document().replace("0 1 2", "0 1 7"), "line 2: <triangles>: it uses vertex 7"),
                (document().replace("0 2 0", "0 two 0"), 'line 2: <float_array>: .* not "two"'),
                (document("<rotate>1 0</rotate>"), "line 4: <rotate>: expected 4"),
                ('<!DOCTYPE a [<!ENTITY b "c">]>' + document(), "DOCTYPE"),
                ("<html/>", "not COLLADA")]:
            self.check_refused(self.write("file.dae", text), message)


class Animation(ColladaTest):
    def check_slide(self, values, *parts, **named):
        file = self.save('<translate sid="t">0 0 0</translate>' + SHOWN,
                         animation("n/t.X", *parts, **named))
        for time, x in values.items():
            self.check_pose(file, POINTS + [x, 0, 0], time)

    def test_a_timeline_starts_at_its_first_key(self):
        self.check_pose(DATA / "formats/slide.dae", [[0, 1, 0], [1, 1, 0], [0, 4, -2]], 0.5,
                        "slide")

    def test_interpolations(self):
        self.check_slide({0.99: 1, 1.5: 4}, "0 1 2", "1 4 8", "STEP")
        # Control points (0, 0), (0.9, 0), (0.9, 8), (1, 8): the middle is at (0.8, 4).
        self.check_slide({0.8: 4}, "0 1", "0 8", "BEZIER", ("0 0 0.9 8", "0.9 0 0 0"))
        self.check_slide({0.5: 3.25}, "0 1", "0 8", "BEZIER", ("0 2", "4 0"))
        self.check_slide({1: 1 + 12 / 8}, "0 2", "0 2", "HERMITE", ("0 -4", "8 0"))
        self.check_slide({1: 1 + 12 / 8}, "0 2", "0 2", "HERMITE", ("2 0 2 -4", "2 8 2 0"))
        self.check_slide({0.25: 2}, "0 1", "0 8", "BEZIER")

    def test_members(self):
        matrix = f'<matrix sid="m">{IDENTITY}</matrix>'
        quarter = [[0, 1, 0], [-2, 0, 0], [0, 0, 3]]
        for stack, target, values, expected in [
                ('<rotate sid="r.z">0 0 1 0</rotate>', "n/r.z.ANGLE", "0 900", quarter),
                ('<scale sid="s">1 1 1</scale>', "n/s(1)", "1 3", POINTS * [1, 2, 1]),
                ('<translate sid="t">0 0 0</translate>', "n/t", "0 0 0 2 4 6", POINTS + [1, 2, 3]),
                (matrix, "n/m(3)(1)", "0 2", POINTS + [0, 1, 0]),
                (matrix, "n/m(1)(0)", "0 2", [[1, 0, 0], [2, 2, 0], [0, 0, 3]]),
                (matrix, "n/m", IDENTITY + " 0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1",
                 [[0.5**0.5, 0.5**0.5, 0], [-2**0.5, 2**0.5, 0], [0, 0, 3]])]:
            with self.subTest(target):
                self.check_pose(self.save(stack + SHOWN, animation(target, "0 1", values)),
                                expected, 0.5)

    def test_clips_have_their_names_and_spans(self):
        clips = "".join(f'<animation_clip name="{name}" {span}><instance_animation url="#a"/>'
                        "</animation_clip>" for name, span in (("late", 'start="1.5" end="3"'),
                                                               ("all", "")))
        file = self.save('<translate sid="t">0 0 0</translate>' + SHOWN,
                         animation("n/t.X", "0 2", "0 8", behavior='post_behavior="CYCLE"'),
                         f"<library_animation_clips>{clips}</library_animation_clips>")
        self.assertEqual([(clip["name"], clip["duration"]) for clip in self.info(file)["clips"]],
                         [("late", 1.5), ("all", 2)])
        self.check_pose(file, POINTS + [2, 0, 0], 1, "late")

    def test_animations_of_one_target_are_alternatives(self):
        both = animation("n/t.X", "0 1", "0 1", name="walk") + animation("n/t.X", "0 1", "0 2")
        file = self.save('<translate sid="t">0 0 0</translate>' + SHOWN, both)
        self.assertEqual(self.names(file, "clips"), ["walk", "a"])


class Meshes(ColladaTest):
    def test_each_kind_of_face(self):
        square = "0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 3 1 0 3 3 0 1 3 0"
        for kind, lists, area in [("polylist", "<vcount>4 3</vcount><p>0 1 2 3 4 5 6</p>", 18),
                                  ("polygons", "<p>0 1 2 6 4 3</p>", 10),
                                  ("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", 12),
                                  ("polygons", "<ph><p>0 1 2 3</p><h>7 6 5 4</h></ph>", 12),
                                  ("tristrips", "<p>0 1 3 2</p><p>4 5 7</p>", 18),
                                  ("trifans", "<p>0 1 2 3</p>", 16)]:
            faces = f'<{kind}><input semantic="VERTEX" offset="0"/>{lists}</{kind}>'
            areas = self.glb(self.save(shape=geometry(points=square, faces=faces))).areas()[:, 2]
            self.assertEqual((areas.sum(), np.abs(areas).sum()), (area, area), lists)

    def controllers(self, method="NORMALIZED"):
        return (geometry("smile", "1 0 4 0 2 0 0 0 3") + '<library_controllers><controller id="m">'
                f'<morph source="#g" method="{method}">{source("mt", "smile", 1, "IDREF")}'
                f'{source("mw", "0.25")}<targets>{inputs(MORPH_TARGET="mt", MORPH_WEIGHT="mw")}'
                '</targets></morph></controller><controller id="s"><skin source="#m">'
                "<bind_shape_matrix>2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>"
                f'{source("j", "bone", 1, "Name")}{source("w", "1 3")}'
                f'{source("b", "1 0 0 0 0 1 0 -1 0 0 1 0 0 0 0 1", 16)}'
                f'<joints>{inputs(JOINT="j", INV_BIND_MATRIX="b")}</joints><vertex_weights>'
                f'{inputs(JOINT="j", WEIGHT="w")}<vcount>1 2 0</vcount><v>0 0 0 0 -1 1</v>'
                "</vertex_weights></skin></controller></library_controllers>")

    def test_morphs(self):
        shown, keys = '<instance_controller url="#m"/>', animation("mw(0)", "0 1", "0 1")
        file = self.save(shown, keys, self.controllers())
        self.assertEqual(self.info(file)["meshes"][0]["morphs"], ["smile"])
        self.check_pose(file, [[1, 0, 1], *POINTS[1:]])
        self.check_pose(file, [[1, 0, 2], *POINTS[1:]], 0.5)
        self.check_pose(self.save(shown, keys, self.controllers("RELATIVE")),
                        [[2, 0, 4], *(POINTS[1:] * 2)], 1)

    def test_a_morph_that_nothing_refers_to_as_blender_writes_it(self):
        loose = self.controllers().replace('<skin source="#m">', '<skin source="#g">')
        self.check_pose(self.save(more=loose), [[1, 0, 1], *POINTS[1:]])
        self.check_pose(self.save(more=self.controllers()), POINTS)

    def test_a_skin_finds_its_joints_below_its_skeleton(self):
        nodes = ('<node id="other" sid="bone"/><node id="own" sid="bone"><translate>0 5 0'
                 '</translate></node><instance_controller url="#s"><skeleton>#own</skeleton>'
                 "</instance_controller>")
        self.check_pose(self.save(nodes, more=self.controllers()),
                        [[2, 4, 1], [0, 3, 0], [0, 0, 3]])

    def textured(self, image, sampler):
        faces = (source("uv", "0 0 1 0 0 1", 2) + '<triangles material="s">' +
                 inputs(VERTEX="v", TEXCOORD="uv") + "<p>0 0 1 1 2 2</p></triangles>")
        return document(
            '<instance_geometry url="#g"><bind_material><technique_common><instance_material '
            'symbol="s" target="#skin"/></technique_common></bind_material></instance_geometry>',
            more=f'<library_images><image id="i"><init_from>{image}</init_from></image>'
                 '</library_images><library_materials><material id="skin"><instance_effect '
                 'url="#e"/></material></library_materials><library_effects><effect id="e">'
                 '<newparam sid="f"><surface><init_from>i</init_from></surface></newparam>'
                 f'<newparam sid="t"><sampler2D>{sampler}</sampler2D></newparam><phong><diffuse>'
                 '<texture texture="t"/></diffuse><transparency><float>0.5</float></transparency>'
                 "</phong></effect></library_effects>", shape=geometry(faces=faces))

    def check_textured(self, file):
        glb = self.glb(file)
        surface = glb.json["materials"][0]["pbrMetallicRoughness"]
        self.assertEqual(surface["baseColorFactor"], [1, 1, 1, 0.5])
        self.assertIn("baseColorTexture", surface)
        self.assertIn(PNG, glb.binary)

    def test_textures_of_both_versions(self):
        self.write("a b.png", PNG)
        for image, sampler in [("file:///C:/art/a%20b.png", "<source>f</source>"),
                               ("<ref>a b.png</ref>", '<instance_image url="#i"/>'),
                               (f"<hex>{PNG.hex()}</hex>", '<instance_image url="#i"/>')]:
            self.check_textured(self.write("file.dae", self.textured(image, sampler)))

    def test_an_archive(self):
        with zipfile.ZipFile(self.scratch / "file.zae", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("other.dae", "not this one")
            archive.writestr("manifest.xml", "<dae_root>./a/the%20one.dae#scene</dae_root>")
            archive.writestr("a/the one.dae", self.textured("../b/Skin.png", "<source>f</source>"))
            archive.writestr("b/skin.png", PNG, zipfile.ZIP_STORED)
        self.check_textured("file.zae")


if __name__ == "__main__":
    main()
