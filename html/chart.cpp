#include "html/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::html {
namespace {

// These match the font size in report.css.
constexpr double k_character_width = 6.7;
constexpr double k_text_height = 18; // With the white outline of a label.
constexpr double k_title_space = 20;
constexpr double k_tick_space = 20;
constexpr double k_panel_gap = 16;
constexpr double k_cloud_cell = 3;

std::string pixels(double value)
{
    return fmt::format("{:g}", std::round(value * 10) / 10);
}

double text_width(std::string_view text)
{
    return k_character_width * static_cast<double>(character_count(text));
}

Html text_at(std::string_view name, Point pixel, const std::string& text)
{
    return tag_with(name, {{"x", pixels(pixel.x)}, {"y", pixels(pixel.y)}}, {text});
}

Html tip_of(const Mark& mark)
{
    return mark.tip.empty() ? Html() : tag("title", {mark.tip});
}

Html svg_path(const std::string& style, const std::string& path_data, const Html& tip = {})
{
    return path_data.empty() ? Html() : tag_with("path." + style, {{"d", path_data}}, {tip});
}

} // namespace

Chart::Chart(std::string description, Frame frame, Axis x, Axis y)
    : m_description(std::move(description)), m_width(frame.width), m_x(std::move(x)), m_y(std::move(y))
{
    double left = 6;
    if (m_y.has_ticks) {
        m_y_ticks = m_y.scale.ticks(static_cast<std::size_t>(frame.height / 45) + 3);
    }
    for (const Tick& tick : m_y_ticks) {
        left = std::max(left, text_width(tick.label) + 10);
    }
    left = std::max(frame.left, left + (m_y.title.empty() ? 0 : k_title_space));
    m_area = {std::round(left), 8, frame.width - frame.right, 8 + frame.height};
}

Point Chart::pixel_of(Point point) const
{
    const auto within = [](double share) { return std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0); };
    return {std::lerp(m_area.left, m_area.right, within(m_x.scale.share_of(point.x))),
            std::lerp(m_area.bottom, m_area.top, within(m_y.scale.share_of(point.y)))};
}

void Chart::line(const std::vector<Point>& points, const Mark& mark)
{
    std::string path_data;
    Point last;
    for (const Point& point : points) {
        const Point pixel = pixel_of(point);
        if (path_data.empty() || &point == &points.back() || std::hypot(pixel.x - last.x, pixel.y - last.y) > 0.5) {
            path_data += fmt::format("{}{} {}", path_data.empty() ? 'M' : 'L', pixels(pixel.x), pixels(pixel.y));
            last = pixel;
        }
    }
    m_marks += svg_path("line " + mark.style, path_data, tip_of(mark));
}

void Chart::steps(const std::vector<Point>& points, const Mark& mark)
{
    std::vector<Point> corners;
    for (const Point& point : points) {
        if (!corners.empty()) {
            corners.push_back({point.x, corners.back().y});
        }
        corners.push_back(point);
    }
    line(corners, mark);
}

void Chart::horizontal_rule(double y, const Mark& mark)
{
    line({{m_x.scale.value_at(0), y}, {m_x.scale.value_at(1), y}}, mark);
}

void Chart::vertical_rule(double x, const Mark& mark)
{
    line({{x, m_y.scale.value_at(0)}, {x, m_y.scale.value_at(1)}}, mark);
}

void Chart::box(Point corner, Point opposite, const Mark& mark)
{
    const Point a = pixel_of(corner);
    const Point b = pixel_of(opposite);
    // One trial among 100,000 must still show.
    const double width = std::max(std::abs(a.x - b.x), 1.0);
    const double height = std::max(std::abs(a.y - b.y), 1.0);
    m_marks += tag_with("rect." + mark.style,
                        {{"x", pixels(std::min(a.x, b.x))},
                         {"y", pixels(std::max(a.y, b.y) - height)},
                         {"width", pixels(width)},
                         {"height", pixels(height)}},
                        {tip_of(mark)});
}

void Chart::boxes(const std::vector<std::pair<Point, Point>>& corners, const std::string& style)
{
    std::string path_data;
    for (const auto& [corner, opposite] : corners) {
        const Point a = pixel_of(corner);
        const Point b = pixel_of(opposite);
        path_data += fmt::format("M{0} {1}H{2}V{3}H{0}z", pixels(a.x), pixels(a.y), pixels(b.x), pixels(b.y));
    }
    m_marks += svg_path("boxes " + style, path_data);
}

void Chart::dot(Point point, const Mark& mark, double radius)
{
    const Point pixel = pixel_of(point);
    const bool is_beyond =
        std::max(std::abs(m_x.scale.share_of(point.x) - 0.5), std::abs(m_y.scale.share_of(point.y) - 0.5)) > 0.5;
    m_marks += tag_with("circle." + mark.style + (is_beyond ? " beyond" : ""),
                        {{"cx", pixels(pixel.x)}, {"cy", pixels(pixel.y)}, {"r", pixels(radius)}}, {tip_of(mark)});
}

void Chart::cloud(const std::vector<Point>& points, const std::string& style)
{
    const auto cell_of = [](double pixel) { return static_cast<std::size_t>(std::lround(pixel / k_cloud_cell)); };
    const std::size_t columns = cell_of(m_area.right) + 1;
    std::vector<std::size_t> counts(columns * (cell_of(m_area.bottom) + 1));
    for (const Point& point : points) {
        const Point pixel = pixel_of(point);
        ++counts[cell_of(pixel.y) * columns + cell_of(pixel.x)];
    }
    std::array<std::string, 4> shades;
    std::array<Point, 4> last_points{};
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
        if (const std::size_t count = counts[cell]; count > 0) {
            const std::size_t shade = count >= 64 ? 3 : count >= 12 ? 2 : count >= 3 ? 1 : 0;
            const std::size_t row = cell / columns;
            const Point pixel{k_cloud_cell * static_cast<double>(cell % columns),
                              k_cloud_cell * static_cast<double>(row)};
            shades[shade] +=
                fmt::format("m{:g} {:g}h0", pixel.x - last_points[shade].x, pixel.y - last_points[shade].y);
            last_points[shade] = pixel;
        }
    }
    for (std::size_t shade = 0; shade < shades.size(); ++shade) {
        m_marks += svg_path(fmt::format("cloud shade{} {}", shade, style), shades[shade]);
    }
}

void Chart::reserve(Point point)
{
    const Point pixel = pixel_of(point);
    m_occupied.push_back({pixel.x - 5, pixel.y - 5, pixel.x + 5, pixel.y + 5});
}

void Chart::label(Point point, const std::string& text)
{
    const Point pixel = pixel_of(point);
    const double width = text_width(text);
    for (const Point offset : {Point{8, 0},
                               {-8 - width, 0},
                               {6, -18},
                               {6, 18},
                               {-6 - width, -18},
                               {-6 - width, 18},
                               {-width / 2, -18},
                               {-width / 2, 18}}) {
        const Point start{pixel.x + offset.x, pixel.y + offset.y};
        const Area area{start.x, start.y - k_text_height / 2, start.x + width, start.y + k_text_height / 2};
        const auto overlaps = [&](const Area& other) {
            return area.left < other.right && other.left < area.right && area.top < other.bottom &&
                   other.top < area.bottom;
        };
        if (area.left >= m_area.left && area.right <= m_width && area.top >= 0 && area.bottom <= m_area.bottom &&
            std::none_of(m_occupied.begin(), m_occupied.end(), overlaps)) {
            m_occupied.push_back(area);
            m_marks += offset.x > 0 ? text_at("text.label", {area.left, start.y + 4}, text)
                                    : text_at("text.label end", {area.right, start.y + 4}, text);
            return;
        }
    }
}

void Chart::margin_note(double y, const std::string& text)
{
    m_marks += text_at("text.aside end", {m_width - 1, pixel_of({0, y}).y + 4}, text);
}

void Chart::row_tip(double row, const std::string& tip)
{
    const double top = pixel_of({0, row - 0.5}).y;
    m_marks +=
        tag_with("rect.target",
                 {{"y", pixels(top)}, {"width", pixels(m_width)}, {"height", pixels(pixel_of({0, row + 0.5}).y - top)}},
                 {tag("title", {tip})});
}

void Chart::add_legend_entry(Shape shape, const std::string& style, const std::string& text)
{
    m_legend += legend_entry(shape, style, text);
}

Html Chart::x_axis() const
{
    const double length = m_area.right - m_area.left;
    std::vector<Tick> ticks;
    if (m_x.has_ticks) {
        double widest = 0;
        for (const Tick& tick : m_x.scale.ticks(static_cast<std::size_t>(length / 50))) {
            widest = std::max(widest, text_width(tick.label));
        }
        ticks = m_x.scale.ticks(static_cast<std::size_t>(length / std::max(widest + 14, length / 11)));
    }
    Html labels;
    std::string grid;
    for (const Tick& tick : ticks) {
        const double x = pixel_of({tick.value, 0}).x;
        const double half = text_width(tick.label) / 2;
        grid += fmt::format("M{} {}V{}", pixels(x), pixels(m_area.top), pixels(m_area.bottom + 4));
        labels += text_at("text.middle", {std::min(x, m_width - half), m_area.bottom + 17}, tick.label);
    }
    if (!m_x.title.empty()) {
        const std::string title = shortened(m_x.title, static_cast<std::size_t>(m_width / k_character_width));
        const double middle = std::min(m_area.left + length / 2, m_width - text_width(title) / 2);
        labels +=
            text_at("text.title middle", {middle, m_area.bottom + (m_x.has_ticks ? k_tick_space : 0) + 15}, title);
    }
    Html all = svg_path("grid", grid);
    return all += labels;
}

Html Chart::y_axis() const
{
    Html labels;
    std::string grid;
    for (const Tick& tick : m_y_ticks) {
        const double y = pixel_of({0, tick.value}).y;
        if (!m_y.scale.has_rows()) {
            grid += fmt::format("M{} {}H{}", pixels(m_area.left - 4), pixels(y), pixels(m_area.right));
        }
        labels += text_at("text.end", {m_area.left - 7, y + 4}, tick.label);
    }
    if (!m_y.title.empty()) {
        const double most_characters = (m_area.bottom + k_tick_space) / k_character_width;
        labels += tag_with(
            "text.title middle",
            {{"transform", fmt::format("translate(12 {})rotate(-90)", pixels((m_area.top + m_area.bottom) / 2))}},
            {shortened(m_y.title, static_cast<std::size_t>(most_characters))});
    }
    Html all = svg_path("grid", grid);
    return all += labels;
}

Html Chart::html() const
{
    const double height = m_area.bottom + (m_x.has_ticks ? k_tick_space : 0) + (m_x.title.empty() ? 2 : k_title_space);
    const std::string axes = fmt::format("M{} {}V{}H{}", pixels(m_area.left), pixels(m_area.top), pixels(m_area.bottom),
                                         pixels(m_area.right));
    Html all = m_legend.empty() ? Html() : tag("div.legend", {m_legend});
    return all += tag_with("svg.chart",
                           {{"viewBox", fmt::format("0 0 {} {}", pixels(m_width), pixels(height))},
                            {"role", "img"},
                            {"aria-label", m_description}},
                           {x_axis(), y_axis(), svg_path("axis", axes), m_marks});
}

Html panel(const Html& title, const Chart& chart)
{
    return tag("div.panel", {tag("h4", {title}), chart.html()});
}

Html panel_grid(int columns, const Html& panels)
{
    return tag(fmt::format("div.panels of{}", columns), {panels});
}

double panel_width(int columns)
{
    return std::round((k_page_width + k_panel_gap) / columns - k_panel_gap);
}

Html legend_entry(Chart::Shape shape, const std::string& style, const std::string& text)
{
    const Html sample = shape == Chart::Shape::line ? svg_path("line " + style, "M0 6H20")
                        : shape == Chart::Shape::dot
                            ? tag_with("circle." + style, {{"cx", "14"}, {"cy", "6"}, {"r", "4"}})
                            : tag_with("rect." + style, {{"x", "6"}, {"y", "1"}, {"width", "13"}, {"height", "10"}});
    return tag("span", {tag_with("svg", {{"viewBox", "0 0 20 12"}, {"aria-hidden", "true"}}, {sample}), text});
}

} // namespace lamarck::html
