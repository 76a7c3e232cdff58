#include "io/gltf/materials.h"

const ossa_gltf_slot ossa_gltf_slots[] = {
    [OSSA_TEXTURE_BASE_COLOR] = {OSSA_GLTF_METALLIC_ROUGHNESS, "baseColorTexture", NULL},
    [OSSA_TEXTURE_METALLIC_ROUGHNESS] = {OSSA_GLTF_METALLIC_ROUGHNESS, "metallicRoughnessTexture",
                                         NULL},
    [OSSA_TEXTURE_NORMAL] = {NULL, "normalTexture", "scale"},
    [OSSA_TEXTURE_OCCLUSION] = {NULL, "occlusionTexture", "strength"},
    [OSSA_TEXTURE_EMISSIVE] = {NULL, "emissiveTexture", NULL},
    [OSSA_TEXTURE_SPECULAR] = {"KHR_materials_specular", "specularTexture", NULL},
    [OSSA_TEXTURE_SPECULAR_COLOR] = {"KHR_materials_specular", "specularColorTexture", NULL},
    [OSSA_TEXTURE_SPECULAR_GLOSSINESS] = {OSSA_GLTF_SPECULAR_GLOSSINESS,
                                          "specularGlossinessTexture", NULL},
    [OSSA_TEXTURE_CLEARCOAT] = {"KHR_materials_clearcoat", "clearcoatTexture", NULL},
    [OSSA_TEXTURE_CLEARCOAT_ROUGHNESS] = {"KHR_materials_clearcoat", "clearcoatRoughnessTexture",
                                          NULL},
    [OSSA_TEXTURE_CLEARCOAT_NORMAL] = {"KHR_materials_clearcoat", "clearcoatNormalTexture",
                                       "scale"},
    [OSSA_TEXTURE_SHEEN_COLOR] = {"KHR_materials_sheen", "sheenColorTexture", NULL},
    [OSSA_TEXTURE_SHEEN_ROUGHNESS] = {"KHR_materials_sheen", "sheenRoughnessTexture", NULL},
    [OSSA_TEXTURE_TRANSMISSION] = {"KHR_materials_transmission", "transmissionTexture", NULL},
    [OSSA_TEXTURE_THICKNESS] = {"KHR_materials_volume", "thicknessTexture", NULL},
    [OSSA_TEXTURE_IRIDESCENCE] = {"KHR_materials_iridescence", "iridescenceTexture", NULL},
    [OSSA_TEXTURE_IRIDESCENCE_THICKNESS] = {"KHR_materials_iridescence",
                                            "iridescenceThicknessTexture", NULL},
    [OSSA_TEXTURE_ANISOTROPY] = {"KHR_materials_anisotropy", "anisotropyTexture", NULL},
    [OSSA_TEXTURE_DIFFUSE_TRANSMISSION] = {"KHR_materials_diffuse_transmission",
                                           "diffuseTransmissionTexture", NULL},
    [OSSA_TEXTURE_DIFFUSE_TRANSMISSION_COLOR] = {"KHR_materials_diffuse_transmission",
                                                 "diffuseTransmissionColorTexture", NULL},
    [OSSA_TEXTURE_SHADE_COLOR] = {OSSA_GLTF_MTOON, "shadeMultiplyTexture", NULL},
    [OSSA_TEXTURE_SHADING_SHIFT] = {OSSA_GLTF_MTOON, "shadingShiftTexture", "scale"},
    [OSSA_TEXTURE_MATCAP] = {OSSA_GLTF_MTOON, "matcapTexture", NULL},
    [OSSA_TEXTURE_RIM_COLOR] = {OSSA_GLTF_MTOON, "rimMultiplyTexture", NULL},
    [OSSA_TEXTURE_OUTLINE_WIDTH] = {OSSA_GLTF_MTOON, "outlineWidthMultiplyTexture", NULL},
    [OSSA_TEXTURE_UV_ANIMATION_MASK] = {OSSA_GLTF_MTOON, "uvAnimationMaskTexture", NULL}};

const char *const ossa_gltf_own_role_names[] = {
    "opacity", "metallic",   "roughness", "glossiness", "specularLevel", "bump", "displacement",
    "ambient", "reflection", "other",     NULL};

const struct ossa_gltf_image_extension ossa_gltf_image_extensions[] = {
    {"EXT_texture_webp", "image/webp"},
    {"KHR_texture_basisu", "image/ktx2"},
    {"EXT_texture_avif", "image/avif"},
    {"MSFT_texture_dds", "image/vnd-ms.dds"},
    {NULL, NULL}};

// OpenGL's numbers.
const uint32_t ossa_gltf_wraps[] = {10497, 33071, 33648};
const uint32_t ossa_gltf_filters[4][3] = {[OSSA_FILTER_ANY] = {0, 9986, 9987},
                                          [OSSA_FILTER_NEAREST] = {0, 9984, 9985},
                                          [OSSA_FILTER_LINEAR] = {0, 9986, 9987},
                                          [OSSA_FILTER_NONE] = {0, 9728, 9729}};

const char *const ossa_gltf_alpha_names[] = {"OPAQUE", "MASK", "BLEND", NULL};
const char *const ossa_gltf_outline_names[] = {"none", "worldCoordinates", "screenCoordinates",
                                               NULL};

#define AT(field) offsetof(ossa_mtoon, field)

const struct ossa_gltf_mtoon_factor ossa_gltf_mtoon_factors[] = {
    {"shadeColorFactor", AT(shade_color), 3, 0},
    {"shadingShiftFactor", AT(shading_shift), 1, 0},
    {"shadingToonyFactor", AT(shading_toony), 1, 0.9f},
    {"giEqualizationFactor", AT(gi_equalization), 1, 0.9f},
    {"matcapFactor", AT(matcap_color), 3, 1},
    {"parametricRimColorFactor", AT(rim_color), 3, 0},
    {"rimLightingMixFactor", AT(rim_lighting_mix), 1, 1},
    {"parametricRimFresnelPowerFactor", AT(rim_fresnel_power), 1, 5},
    {"parametricRimLiftFactor", AT(rim_lift), 1, 0},
    {"outlineWidthFactor", AT(outline_width), 1, 0},
    {"outlineColorFactor", AT(outline_color), 3, 0},
    {"outlineLightingMixFactor", AT(outline_lighting_mix), 1, 1},
    {"uvAnimationScrollXSpeedFactor", AT(uv_scroll_speed.x), 1, 0},
    {"uvAnimationScrollYSpeedFactor", AT(uv_scroll_speed.y), 1, 0},
    {"uvAnimationRotationSpeedFactor", AT(uv_rotation_speed), 1, 0},
    {NULL, 0, 0, 0}};
