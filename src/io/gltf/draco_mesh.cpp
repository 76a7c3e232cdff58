#include "io/gltf/draco_mesh.h"

#include <draco/compression/decode.h>

struct ossa_draco_mesh : draco::Mesh {};

namespace {

template <typename Component>
bool copy_as(const draco::Mesh &mesh, const draco::PointAttribute &attribute, uint32_t width,
             uint32_t stride, uint8_t *data) {
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point, data += stride) {
        if (!attribute.ConvertValue(attribute.mapped_index(point), static_cast<int8_t>(width),
                                    reinterpret_cast<Component *>(data))) {
            return false;
        }
    }
    return true;
}

} // namespace

ossa_draco_mesh *ossa_draco_decode(const uint8_t *data, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto mesh = std::make_unique<ossa_draco_mesh>();
        draco::Mesh *geometry = mesh.get();
        return draco::Decoder().DecodeBufferToGeometry(&buffer, geometry).ok() ? mesh.release()
                                                                               : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void ossa_draco_destroy(ossa_draco_mesh *mesh) {
    delete mesh;
}

uint32_t ossa_draco_vertex_count(const ossa_draco_mesh *mesh) {
    return mesh->num_points();
}

uint32_t ossa_draco_triangle_count(const ossa_draco_mesh *mesh) {
    return mesh->num_faces();
}

void ossa_draco_copy_indices(const ossa_draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->face(face)) {
            *indices++ = corner.value();
        }
    }
}

bool ossa_draco_copy_attribute(const ossa_draco_mesh *mesh, uint32_t id, uint32_t component,
                               uint32_t width, uint32_t stride, uint8_t *data) {
    // In the order of glTF's component types.
    static constexpr uint32_t first_component = 5120;
    static constexpr decltype(&copy_as<float>) copiers[] = {
        copy_as<int8_t>,  copy_as<uint8_t>,  copy_as<int16_t>, copy_as<uint16_t>,
        copy_as<int32_t>, copy_as<uint32_t>, copy_as<float>};
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    return attribute &&
           copiers[component - first_component](*mesh, *attribute, width, stride, data);
}
