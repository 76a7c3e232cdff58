"""The forms of the file, the hierarchy and its transforms. Matrices are multiplied out here."""
import numpy as np
from fbx_test import FORMS, POINTS, FbxTest, apply, euler, move, stretch, triangle
from fbx_writer import Fbx
from tool import DATA, main

INCH = 0.0254
ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX")


class Forms(FbxTest):
    def test_every_version_in_every_form(self):
        for version in (6100, 7100, 7400, 7500, 7700):
            for form in FORMS:
                with self.subTest(version=version, form=form):
                    fbx, _, _ = triangle(version, Lcl_Translation=(1.0, 2.0, 3.0))
                    fbx.model('a "b": {c};')
                    self.check_pose(self.save(fbx, form), POINTS + [1, 2, 3])
                    self.assertEqual(self.names("file.fbx", "joints"),
                                     ["RootNode", "tri", 'a "b": {c};'])

    def test_text_as_editors_save_it(self):
        text = triangle()[0].data()
        for variant in (b"\xef\xbb\xbf" + text, text.replace(b"\n", b"\r\n"),
                        text.replace(b"\n", b"\r"), text.replace(b"\n", b' ; "a: {\n'),
                        text.replace(b",", b" ,\n ")):
            self.check_pose(self.write("file.fbx", variant), POINTS)

    def test_errors_name_the_place(self):
        text = triangle()[0].data().decode()
        line = text[:text.index("Vertices")].count("\n") + 1
        for old, new, message in [
                ("a: 1,0,0", "a: 1,0x,0", f"line {line}: expected a number"),
                ("a: 1,0,0", "a: 1.#INF,0,0", 'mesh "tri": vertex 0 is not finite'),
                ("0,1,-3", "0,1,-4", 'mesh "tri": face 0 uses vertex 3, but there are 3'),
                ("FBXVersion: 7400", "FBXVersion: 5800", "version 5800 is older"),
                ("100.0", "0", "UnitScaleFactor")]:
            self.check_refused(self.write("file.fbx", text.replace(old, new)), message)
        for form in FORMS:
            self.check_refused(self.write("file.fbx", triangle()[0].data(form)[:400]), "cut short")

    def test_parents_in_a_circle(self):
        fbx = Fbx()
        first = fbx.add("Model", "first", "Null", False)
        fbx.connect(first, fbx.model("second", first))
        self.check_refused(self.save(fbx), '"first" go round in a circle')

    def test_what_is_left_out_is_listed(self):
        fbx, _, _ = triangle()
        self.assertEqual(self.warnings(self.save(fbx)), "")
        for subclass in ("Camera", "Light", "Light"):
            fbx.model(subclass, None, subclass)
        fbx.add("Constraint", "aim", "Aim", False)
        fbx.add("Deformer", "cloth", "VertexCacheDeformer", False)
        self.assertIn("left out: constraints (1), vertex caches (1), cameras (1), lights (2)",
                      self.warnings(self.save(fbx)))


class Transforms(FbxTest):
    def test_unit_and_axes(self):
        self.check_pose(DATA / "formats/rig.fbx",
                        np.array([[0, 0, 0], [0, 10, -20], [5, 0, 0]]) * INCH, atol=1e-6)

    def test_pivots_five_influences_and_shapes(self):
        # The pre-rotation makes the arm's X the file's Y: it turns about that, through (0, 5, 10).
        # That takes (0, 0, 0) to (-10, 0, 10), of which a fifth counts, and leaves (0, 20, 10).
        expected = np.array([[-2, 2, 0], [0, 10, -20], [5, 4, 0]]) * INCH
        self.check_pose(DATA / "formats/rig.fbx", expected, 1, "raise", atol=2e-4)
        self.assertEqual(self.info(DATA / "formats/rig.fbx")["meshes"][0]["influences"], 5)

    def test_the_whole_product_in_each_order(self):
        random = np.random.default_rng(1)
        for number, order in enumerate(ORDERS):
            t, offset, pivot, scaling_offset, scaling_pivot, scale, gt, gs = random.uniform(
                -2, 2, (8, 3))
            angles, pre, post, gr = random.uniform(-180, 180, (4, 3))
            values = {"Lcl_Translation": t, "RotationOffset": offset, "RotationPivot": pivot,
                      "ScalingOffset": scaling_offset, "ScalingPivot": scaling_pivot,
                      "Lcl_Scaling": scale, "Lcl_Rotation": angles, "PreRotation": pre,
                      "PostRotation": post, "GeometricTranslation": gt, "GeometricRotation": gr,
                      "GeometricScaling": gs}
            for active in (1, 0):
                fbx, model, _ = triangle(RotationActive=active, RotationOrder=number,
                                         **{k: tuple(v.tolist()) for k, v in values.items()})
                fbx.mesh(fbx.model("child", model, "Mesh"))
                turn = (euler(pre) @ euler(angles, order) @ euler(post).T if active
                        else euler(angles))
                node = (move(t + offset + pivot) @ turn @
                        move(scaling_offset + scaling_pivot - pivot) @ stretch(scale) @
                        move(-scaling_pivot))
                own = node @ move(gt) @ euler(gr) @ stretch(gs)
                self.check_pose(self.save(fbx), [*apply(own), *apply(node)], atol=1e-4)
                self.assertEqual(self.names("file.fbx", "joints"), ["RootNode", "tri", "child"])


class Inheritance(FbxTest):
    def family(self, mode, scale, angles=(0, 0, 90)):
        fbx = Fbx()
        parent = fbx.model("parent", Lcl_Scaling=scale)
        fbx.mesh(fbx.model("child", parent, InheritType=mode, Lcl_Translation=(1, 1, 1),
                           Lcl_Rotation=angles, Lcl_Scaling=(1, 1, 2)))
        return fbx, parent

    def expected(self, mode, scale, angles=(0, 0, 90)):
        turn, above = euler(angles), stretch(scale)
        return apply(move(scale) @ (turn @ above, above @ turn, turn)[mode] @ stretch((1, 1, 2)))

    def test_each_mode_gains_a_helper_only_when_it_must(self):
        for mode in range(3):
            for scale, angles, helped in [((2, 2, 2), (0, 0, 90), ()), ((2, 3, 4), (0, 0, 0), ()),
                                          ((2, 3, 4), (0, 0, 90), (0, 2)),
                                          ((0, 0, 0), (0, 0, 90), (2,))]:
                with self.subTest(mode=mode, scale=scale, angles=angles):
                    file = self.save(self.family(mode, scale, angles)[0])
                    self.check_pose(file, self.expected(mode, scale, angles))
                    self.assertEqual("parent_scale" in self.names(file, "joints"), mode in helped)

    def test_a_scale_that_is_uneven_only_in_a_clip(self):
        for mode in range(3):
            fbx, parent = self.family(mode, (1, 1, 1))
            fbx.animate(fbx.layer(), parent, "Lcl Scaling", X=[(0, 1), (1, 3)])
            self.check_pose(self.save(fbx), self.expected(mode, (2, 1, 1)), 0.5)


if __name__ == "__main__":
    main()
