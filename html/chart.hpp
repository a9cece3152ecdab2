#pragma once

#include "html/markup.hpp"
#include "html/scale.hpp"

namespace lamarck::html {

/// The width of the page's column, in the units of a chart.
constexpr double k_page_width = 840;

struct Axis {
    Scale scale;
    std::string title; ///< With its unit.
    bool has_ticks = true;
};

/// In data coordinates, not pixels.
struct Point {
    double x = 0;
    double y = 0;
};

struct Mark {
    std::string style; ///< Classes of report.css, such as a colour and `dashed`.
    std::string tip;   ///< Shown on hover.
};

/// Two axes and the marks between them, as SVG that needs no script. Marks are drawn in the order of the calls. A mark
/// outside an axis is clamped to its end, and such a dot is drawn hollow.
class Chart {
public:
    enum class Shape { dot, line, box };

    struct Frame {
        double width = k_page_width;
        double height = 240; ///< Of the area within the axes.
        double left = 0;     ///< The minimum left margin, to align several charts.
        double right = 14;
    };

    /// `description` is the text for screen readers.
    Chart(std::string description, Frame frame, Axis x, Axis y);

    void line(const std::vector<Point>& points, const Mark& mark);
    /// Each value holds until the next point's x.
    void steps(const std::vector<Point>& points, const Mark& mark);
    void horizontal_rule(double y, const Mark& mark);
    void vertical_rule(double x, const Mark& mark);
    void box(Point corner, Point opposite, const Mark& mark);
    /// Draws many boxes as one SVG element, each given by two opposite corners. Unlike box(), it has no minimum size.
    void boxes(const std::vector<std::pair<Point, Point>>& corners, const std::string& style);
    void dot(Point point, const Mark& mark, double radius = 3);

    /// Draws any number of points. Points in the same few pixels become one darker dot, which bounds the SVG's size.
    void cloud(const std::vector<Point>& points, const std::string& style);

    /// Puts text beside a point, clear of earlier labels and reserved points. Draws nothing if there is no space.
    void label(Point point, const std::string& text);
    /// Keeps labels off a point.
    void reserve(Point point);
    /// Text to the right of the axes; the frame must leave room for it.
    void margin_note(double y, const std::string& text);

    /// Adds a tooltip for the whole width of a row. Call it after drawing the row's marks.
    void row_tip(double row, const std::string& tip);

    /// Adds an entry to the legend.
    void add_legend_entry(Shape shape, const std::string& style, const std::string& text);

    Html html() const;

private:
    struct Area {
        double left, top, right, bottom;
    };

    Point pixel_of(Point point) const;
    Html x_axis() const;
    Html y_axis() const;

    std::string m_description;
    double m_width;
    Axis m_x;
    Axis m_y;
    std::vector<Tick> m_y_ticks;
    Area m_area{};
    std::vector<Area> m_occupied;
    Html m_marks;
    Html m_legend;
};

/// Charts of one size in a grid, each under a title.
Html panel(const Html& title, const Chart& chart);
Html panel_grid(int columns, const Html& panels);

/// The width of a chart in a grid of 2 to 4 columns.
double panel_width(int columns);

/// A legend's entry, for a legend that several charts share.
Html legend_entry(Chart::Shape shape, const std::string& style, const std::string& text);

} // namespace lamarck::html
