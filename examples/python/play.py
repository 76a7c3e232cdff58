#!/usr/bin/env python3
"""Poses and skins a model from Python, through the plain C ABI and nothing but ctypes.

    play.py FILE SECONDS

Prints the first mesh's vertices at that time of the first clip, each after its index in the file.
The shared libraries must be installed, or in LD_LIBRARY_PATH.
"""
import sys
from ctypes import (CDLL, POINTER, Structure, byref, c_bool, c_char, c_char_p, c_float, c_int,
                    c_size_t, c_uint8, c_uint32, c_void_p, create_string_buffer, pointer, sizeof)
from typing import Any, Callable

Vec3 = c_float * 3
Matrix = c_float * 12


def struct(**fields):
    return type("Struct", (Structure,), {"_fields_": list(fields.items())})


Report = struct(on_warning=c_void_p, user=c_void_p, warning_count=c_uint32, result=c_int,
                message=c_char * 512)
Context = struct(isa=c_int, deterministic=c_bool)
ClipLayer = struct(clip=c_void_p, time=c_float, weight=c_float)
Batch = struct(size=c_uint32, layers_per_character=c_uint32, layers=POINTER(ClipLayer),
               placements=c_void_p, palettes=POINTER(Matrix), joints=c_void_p,
               curves=POINTER(c_float))
Stream = struct(data=POINTER(Vec3), stride=c_size_t)
DeformJob = struct(size=c_uint32, mesh=c_uint32, palette=POINTER(Matrix), curves=POINTER(c_float),
                   skinning=c_int, first_vertex=c_uint32, vertex_count=c_uint32, positions=Stream,
                   normals=Stream, tangents=Stream, unit_length=c_bool, bypass_cache=c_bool,
                   reserved=c_uint8 * 6)
MeshInfo = struct(name=c_char_p, joint=c_uint32, primitive=c_uint32, skin=c_uint32,
                  material=c_uint32, vertex_count=c_uint32, vertex_offset=c_uint32,
                  triangle_count=c_uint32, max_influences=c_uint32, morph_count=c_uint32,
                  first_curve=c_uint32, rigid=c_bool, has_tangents=c_bool,
                  indices=POINTER(c_uint32), source_vertices=POINTER(c_uint32), uvs=c_void_p,
                  colors=c_void_p)

ossa = CDLL("libossa_io.so.1")  # which brings in the runtime
ossa.ossa_context_fastest.restype = Context
ossa.ossa_model_mesh.restype = MeshInfo
ossa.ossa_model_clip.restype = c_void_p
ossa.ossa_animate_scratch_size.restype = c_size_t
ossa.ossa_deform_scratch_size.restype = c_size_t


def defaults(kind: type, fill: Callable[..., None]) -> Any:
    """The library writes only as many bytes as the struct has here, however much it has grown."""
    options = kind()
    fill(byref(options), c_size_t(sizeof(options)))
    return options


def main(path: str, seconds: str) -> None:
    model, report = c_void_p(), Report()
    if ossa.ossa_load_model(path.encode(), None, byref(model), byref(report)) != 0:
        sys.exit(report.message.decode())
    context, mesh = ossa.ossa_context_fastest(), ossa.ossa_model_mesh(model, 0)
    scratch = create_string_buffer(max(ossa.ossa_animate_scratch_size(model),
                                       ossa.ossa_deform_scratch_size(model)))

    batch = defaults(Batch, ossa.ossa_batch_fill_defaults)
    batch.layers = pointer(ClipLayer(ossa.ossa_model_clip(model, 0), float(seconds), 1))
    batch.palettes = (Matrix * ossa.ossa_model_slot_count(model))()
    batch.curves = (c_float * ossa.ossa_model_curve_count(model))()
    ossa.ossa_animate(byref(context), model, byref(batch), 0, 1, scratch)

    job = defaults(DeformJob, ossa.ossa_deform_fill_defaults)
    positions = (Vec3 * mesh.vertex_count)()
    job.palette, job.curves, job.positions.data = batch.palettes, batch.curves, positions
    ossa.ossa_deform(byref(context), model, byref(job), scratch)
    for index, position in enumerate(positions):
        print(mesh.source_vertices[index], *position)
    ossa.ossa_model_destroy(model)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
