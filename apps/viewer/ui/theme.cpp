#include "viewer/ui/theme.h"

#include <fstream>

namespace {

// The font that was found when the viewer was built, or else Dear ImGui's own.
void add_font(float size) {
    static const ImWchar ranges[] = {0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2027, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = size;
    if (std::ifstream(VIEWER_FONT).good()) {
        atlas->AddFontFromFileTTF(VIEWER_FONT, size, &config, ranges);
    } else {
        atlas->AddFontDefault(&config);
    }
}

void set_colors(ImGuiStyle &style) {
    const struct {
        ImGuiCol place;
        ImU32 color;
    } colors[] = {{ImGuiCol_Text, paint(UI_TEXT)},
                  {ImGuiCol_TextDisabled, paint(UI_DIM)},
                  {ImGuiCol_WindowBg, paint(PANEL_COLOR)},
                  {ImGuiCol_ChildBg, paint(WELL_COLOR)},
                  {ImGuiCol_PopupBg, paint(WELL_COLOR)},
                  {ImGuiCol_Border, paint(HOVER_COLOR)},
                  {ImGuiCol_FrameBg, paint(CONTROL_COLOR)},
                  {ImGuiCol_FrameBgHovered, paint(HOVER_COLOR)},
                  {ImGuiCol_FrameBgActive, paint(HOVER_COLOR)},
                  {ImGuiCol_Button, paint(CONTROL_COLOR)},
                  {ImGuiCol_ButtonHovered, paint(HOVER_COLOR)},
                  {ImGuiCol_ButtonActive, paint(CHOSEN_COLOR)},
                  {ImGuiCol_Header, paint(CHOSEN_COLOR)},
                  {ImGuiCol_HeaderHovered, paint(HOVER_COLOR)},
                  {ImGuiCol_HeaderActive, paint(CHOSEN_COLOR)},
                  {ImGuiCol_CheckMark, paint(UI_ACCENT)},
                  {ImGuiCol_SliderGrab, paint(0, 0)},
                  {ImGuiCol_SliderGrabActive, paint(0, 0)},
                  {ImGuiCol_ScrollbarBg, paint(0, 0)},
                  {ImGuiCol_ScrollbarGrab, paint(HOVER_COLOR)},
                  {ImGuiCol_Separator, paint(CONTROL_COLOR)}};
    for (const auto &entry : colors) {
        style.Colors[entry.place] = ImGui::ColorConvertU32ToFloat4(entry.color);
    }
}

float text_top() {
    return (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y - ImGui::GetFontSize()) / 2;
}

} // namespace

void apply_theme(float scale) {
    add_font(15 * scale);
    add_font(20 * scale);
    ImGuiStyle &style = ImGui::GetStyle();
    set_colors(style);
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {6, 4};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.FrameRounding = style.ChildRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 1;
    style.DisabledAlpha = 0.4f;
    style.ScaleAllSizes(scale);
}

void draw_left(const char *text, float left, float right, uint32_t color) {
    ImVec4 clip = {left, ImGui::GetItemRectMin().y, right, ImGui::GetItemRectMax().y};
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, {left, text_top()},
                                        ImGui::GetColorU32(paint(color)), text, nullptr, 0, &clip);
}

float draw_right(const char *text, float right, uint32_t color) {
    float left = right - ImGui::CalcTextSize(text).x;
    draw_left(text, left, right + 1, color);
    return left;
}

void draw_pair(const char *name, const char *value) {
    float padding = ImGui::GetStyle().FramePadding.x;
    float right = draw_right(value, ImGui::GetItemRectMax().x - padding, UI_TEXT);
    draw_left(name, ImGui::GetItemRectMin().x + padding, right - padding, UI_TEXT);
}
