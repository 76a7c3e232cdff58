"""Times Blender's automatic weights on the mesh and bones that bench/bind.c wrote to a file."""
import struct
import sys
import time
from pathlib import Path

import bmesh
import bpy
import numpy as np

BONE = np.dtype([("head", "3f4"), ("tail", "3f4"), ("slot", "u2")], align=True)
SIZE = 1.8  # Blender fails on meshes much smaller than a person


def add_object(data):
    added = bpy.data.objects.new(data.name, data)
    bpy.context.collection.objects.link(added)
    added.select_set(True)
    bpy.context.view_layer.objects.active = added
    return added


def add_welded_mesh(positions, triangles):
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(positions.tolist(), [], triangles.tolist())
    editable = bmesh.new()
    editable.from_mesh(mesh)
    bmesh.ops.remove_doubles(editable, verts=editable.verts, dist=SIZE * 2e-6)
    editable.to_mesh(mesh)
    return add_object(mesh)


def add_armature(bones, scale):
    """Blender solves once for each bone, so it gets only the first of each joint."""
    armature = add_object(bpy.data.armatures.new("armature")).data
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in bones[np.unique(bones["slot"], return_index=True)[1]]:
        added = armature.edit_bones.new("bone")
        added.head, added.tail = bone["head"] * scale, bone["tail"] * scale
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def main():
    path = Path(sys.argv[-1])
    data = path.read_bytes()
    vertex_count, triangle_count, bone_count = struct.unpack_from("3I", data)
    positions = np.frombuffer(data, "3f4", vertex_count, 12)
    triangles = np.frombuffer(data, "3u4", triangle_count, 12 + positions.nbytes)
    bones = np.frombuffer(data, BONE, bone_count, 12 + positions.nbytes + triangles.nbytes)
    scale = SIZE / np.ptp(positions, axis=0).max()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    mesh = add_welded_mesh(positions * scale, triangles).data
    armature = add_armature(bones, scale)
    start = time.process_time()
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    path.write_bytes(struct.pack("d", (time.process_time() - start) * 1e3))
    weighted = sum(len(vertex.groups) > 0 for vertex in mesh.vertices)
    print(f"Blender weighted {weighted} of {len(mesh.vertices)} vertices, "
          f"with {len(armature.bones)} bones")


main()
