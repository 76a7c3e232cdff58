"""One small document for each rule of glTF and each habit of exporters, with positions worked out
by hand. Each function returns a Sample."""
import math
from typing import NamedTuple

from gltf_builder import TRIANGLE, Document, pack, skinned, triangle

SAMPLES = []


class Sample(NamedTuple):
    document: Document
    positions: list
    time: float = None  # in clip 0; None for the rest pose
    warning: str = ""


def sample(make):
    SAMPLES.append(make)
    return make


def moved(x=0, y=0, z=0):
    return [[a + x, b + y, c + z] for a, b, c in TRIANGLE]


def with_morphs(document, *lifts):
    """Gives the first primitive a morph for each lift, which raises it along z."""
    document["meshes"][0]["primitives"][0]["targets"] = [
        {"POSITION": document.accessor([[0, 0, lift]] * 3, bounds=True)} for lift in lifts]
    return document


@sample
def strided_positions_at_an_offset():
    document = triangle()
    view = document.view(pack([[9, *corner, 9] for corner in moved(z=2)]), byteStride=20)
    document["accessors"][0].update(bufferView=view, byteOffset=4)
    return Sample(document, moved(z=2))


@sample
def normalized_bytes_clamp_at_minus_one():
    document = triangle()
    document.update(extensionsUsed=["KHR_mesh_quantization"],
                    extensionsRequired=["KHR_mesh_quantization"])
    corners = [[-128, 0, 0, 0], [127, 0, 0, 0], [0, -127, 0, 0]]
    view = document.view(pack(corners, "b"), byteStride=4)
    document["accessors"][0].update(bufferView=view, componentType=5120, normalized=True)
    return Sample(document, [[-1, 0, 0], [1, 0, 0], [0, -1, 0]])


@sample
def sparse_values_replace_stored_ones():
    document = triangle()
    document["accessors"][0]["sparse"] = document.sparse([1], [[5, 6, 7]])
    return Sample(document, [[0, 0, 0], [5, 6, 7], [0, 1, 0]])


@sample
def sparse_key_values():
    document = triangle()
    document.animate(0, "translation", [0, 1], [[0, 0, 0], [0, 0, 0]])
    output = document["accessors"][-1]
    output["sparse"] = document.sparse([1], [[4, 0, 0]])
    del output["bufferView"]
    return Sample(document, moved(x=1), 0.25)


@sample
def mirroring_matrix():
    matrix = [0, -2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1]
    return Sample(triangle(matrix=matrix), [[3, 0, 0], [3, -2, 0], [2, 0, 0]])


@sample
def sheared_matrix():
    matrix = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    return Sample(triangle(matrix=matrix), [[0, 0, 0], [1, 0, 0], [1, 1, 0]],
                  warning="nodes[0].matrix: is sheared")


@sample
def animated_node_with_a_matrix():
    document = triangle(matrix=[2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 9, 9, 9, 1])
    document.animate(0, "translation", [0], [[0, 0, 1]])
    return Sample(document, [[0, 0, 1], [2, 0, 1], [0, 2, 1]], 0)


@sample
def rotation_of_other_length():
    return Sample(triangle(rotation=[0, 0, 2, 2]), [[0, 0, 0], [0, 1, 0], [-1, 0, 0]],
                  warning="nodes[0].rotation")


@sample
def only_the_default_scene_shows():
    document = triangle()
    document.add("nodes", mesh=0, translation=[0, 0, 3])
    document.update(scenes=[{"nodes": [0]}, {"nodes": [1]}], scene=1)
    return Sample(document, moved(z=3))


@sample
def true_slerp_between_keys_170_degrees_apart():
    document = triangle()
    half = math.radians(85)
    document.animate(0, "rotation", [0, 1], [[0, 0, 0, 1], [0, 0, math.sin(half), math.cos(half)]])
    c, s = math.cos(math.radians(34)), math.sin(math.radians(34))
    return Sample(document, [[0, 0, 0], [c, s, 0], [-s, c, 0]], 0.2)


@sample
def rotation_keys_in_shorts():
    document = triangle()
    document.animate(0, "rotation", [0], [[0, 0, -23170, 23170]], kind="h", normalized=True)
    return Sample(document, [[0, 0, 0], [0, -1, 0], [1, 0, 0]], 0)


@sample
def step_key_counts_from_its_own_time():
    document = triangle()
    document.animate(0, "translation", [0, 0.5, 1], [[0, 0, 0], [0, 0, 1], [0, 0, 5]], "STEP")
    return Sample(document, moved(z=1), 0.5)


def jumping():
    document = triangle()
    document.animate(0, "translation", [0, 0, 1, 1, 2], [[0, 0, z] for z in (9, 0, 1, 5, 7)])
    return document


@sample
def before_a_repeated_time():
    return Sample(jumping(), moved(z=0.75), 0.75)


@sample
def at_a_repeated_time():
    return Sample(jumping(), moved(z=5), 1)


@sample
def keys_before_zero():
    document = triangle()
    document.animate(0, "translation", [-2, -1, 1], [[0, 0, 9], [0, 0, 0], [0, 0, 4]])
    return Sample(document, moved(z=3), 0.5)


@sample
def spline_that_starts_before_zero():
    """z = t cubed, whose slope is 3 at both keys."""
    document = triangle()
    document.animate(0, "translation", [-1, 1], [[0, 0, z] for z in (0, -1, 3, 3, 1, 0)],
                     "CUBICSPLINE")
    return Sample(document, moved(z=0.125), 0.5)


@sample
def spline_of_one_key():
    document = triangle()
    document.animate(0, "translation", [0], [[0, 0, z] for z in (7, 2, 7)], "CUBICSPLINE")
    return Sample(document, moved(z=2), 0)


@sample
def spline_of_rotations_of_other_length():
    document = triangle()
    still = [0, 0, 0, 0]
    keys = [still, [0, 0, 0, 2], still, still, [0, 0, 2, 0], still]
    document.animate(0, "rotation", [0, 1], keys, "CUBICSPLINE")
    return Sample(document, [[0, 0, 0], [0, 1, 0], [-1, 0, 0]], 0.5)


@sample
def last_channel_of_a_target_counts():
    document = triangle()
    document.animate(0, "translation", [0], [[0, 0, 1]])
    document.animate(0, "translation", [0], [[0, 0, 2]])
    return Sample(document, moved(z=2), 0)


@sample
def pointer_to_a_node():
    document = triangle()
    document.point("/nodes/0/translation", [0, 1], [[0, 0, 0], [0, 0, 2]])
    return Sample(document, moved(z=1), 0.5)


@sample
def pointer_to_one_weight():
    document = with_morphs(triangle(weights=[0.5, 0]), 1, 10)
    document.point("/nodes/0/weights/1", [0, 2], [0, 1])
    return Sample(document, moved(z=0.5 + 10 * 0.25), 0.5)


def weights_on_keys_of_their_own():
    """They are t / 4, then a step to 1 at 1 s, then t cubed / 8."""
    document = with_morphs(triangle(), 1, 2, 4)
    document.animate(0, "weights", [0, 4], [0, 9, 9, 1, 9, 9])
    document.point("/nodes/0/weights/1", [0, 1], [0, 1], "STEP")
    document.point("/nodes/0/weights/2", [0, 2], [0, 0, 0, 1.5, 1, 0], "CUBICSPLINE")
    return document


@sample
def pointers_to_weights_before_a_step():
    return Sample(weights_on_keys_of_their_own(), moved(z=0.125 + 0 + 0.0625), 0.5)


@sample
def pointers_to_weights_after_a_step():
    return Sample(weights_on_keys_of_their_own(), moved(z=0.375 + 2 + 1.6875), 1.5)


def invisible(document, node):
    document["nodes"][node]["extensions"] = {"KHR_node_visibility": {"visible": False}}
    document["extensionsUsed"] = ["KHR_node_visibility"]
    return document


@sample
def invisible_node_hides_all_below_it():
    document = triangle(children=[1])
    document["nodes"] += [{"children": [2]}, {"mesh": 0, "translation": [5, 0, 0]}]
    return Sample(invisible(document, 1), TRIANGLE)


def appearing():
    document = invisible(triangle(translation=[0, 0, 1]), 0)
    document.point("/nodes/0/extensions/KHR_node_visibility/visible", [0, 1, 2], [0, 255, 0],
                   "STEP", "B")
    return document


@sample
def invisible_until_a_clip_shows_it():
    return Sample(appearing(), [[0, 0, 0]] * 3, 0.9)


@sample
def shown_by_a_clip():
    return Sample(appearing(), moved(z=1), 1.5)


@sample
def weights_channel_without_morphs():
    document = triangle()
    document.animate(0, "weights", [0], [1])
    return Sample(document, TRIANGLE, 0, "has no morph targets; the channel is left out")


@sample
def node_weights_replace_the_meshs():
    document = with_morphs(triangle(weights=[0, 0.5]), 1, 4)
    document["meshes"][0]["weights"] = [1, 0]
    document.add("nodes", mesh=0)
    return Sample(document, moved(z=2) + moved(z=1))


@sample
def too_few_default_weights():
    document = with_morphs(triangle(), 1, 4)
    document["meshes"][0]["weights"] = [0.5]
    return Sample(document, moved(z=0.5), warning="meshes[0].weights: 1 weights for 2")


@sample
def spline_of_two_weights():
    """Halfway, a weight is the keys' mean plus an eighth of the tangents' difference."""
    document = with_morphs(triangle(), 1, 10)
    document.animate(0, "weights", [0, 1], [0, 0, 0, 0, 2, 0, 0, -0.8, 1, 0, 0, 0], "CUBICSPLINE")
    return Sample(document, moved(z=0.75 + 10 * 0.1), 0.5)


@sample
def primitive_with_fewer_morphs():
    document = with_morphs(triangle(weights=[1]), 3)
    document["meshes"][0]["primitives"].append({"attributes": {"POSITION": 0}})
    return Sample(document, moved(z=3) + TRIANGLE)


@sample
def rubbish_in_unweighted_slots():
    return Sample(skinned([1, 65535, 7, 0], [1, 0, 0, 0]), moved(y=10),
                  warning="a joint index out of range in an unweighted slot")


@sample
def negative_weight():
    return Sample(skinned([0, 1, 0, 0], [1.25, -0.25, 0, 0]), moved(x=10),
                  warning="a negative weight")


@sample
def joint_weighted_twice():
    return Sample(skinned([1, 0, 1, 0], [0.25, 0.5, 0.25, 0]), moved(5, 5))


@sample
def joint_listed_twice():
    return Sample(skinned([0, 1, 2, 0], [0.25, 0.5, 0.25, 0], skin=[1, 2, 1]), moved(5, 5))


@sample
def joints_without_a_common_root():
    document = skinned([0, 1, 0, 0], [0.75, 0.25, 0, 0])
    document["nodes"].pop()
    return Sample(document, moved(7.5, 2.5))


@sample
def skeleton_that_is_not_the_root():
    document = skinned([0, 0, 0, 0], [1, 0, 0, 0])
    document["skins"][0]["skeleton"] = 2
    return Sample(document, moved(x=10))


@sample
def primitive_without_weights_follows_its_node():
    document = skinned([0, 0, 0, 0], [1, 0, 0, 0])
    primitives = document["meshes"][0]["primitives"]
    primitives.append({"attributes": {"POSITION": primitives[0]["attributes"]["POSITION"]}})
    document["nodes"][0]["translation"] = [0, 0, 1]
    document.add("nodes", mesh=0, skin=0, translation=[0, 0, 2])
    return Sample(document, moved(x=10) + moved(z=1) + moved(x=10) + moved(z=2))


@sample
def weights_without_a_skin():
    document = skinned([0, 0, 0, 0], [1, 0, 0, 0])
    document["nodes"][0] = {"mesh": 0, "translation": [0, 0, 1]}
    return Sample(document, moved(z=1))


@sample
def mesh_without_primitives():
    document = triangle()
    document["meshes"].insert(0, {"primitives": []})
    document.add("nodes", mesh=1)
    return Sample(document, TRIANGLE)


@sample
def integers_written_as_decimals():
    document = triangle()
    document["accessors"][0].update(count=3.0, componentType=5126.0)
    document["extras"] = {"id": 2**64 - 1}
    return Sample(document, TRIANGLE)


@sample
def hierarchy_twenty_thousand_deep():
    document = triangle()
    document["nodes"] += [{"children": [child]} for child in range(20000)]
    document["nodes"][-1]["translation"] = [0, 0, 1]
    return Sample(document, moved(z=1))
