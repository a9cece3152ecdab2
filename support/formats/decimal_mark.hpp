#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lamarck::support {

/// Reads the numbers of one table, whose decimal mark may be a point or a comma.
/// `1,234` can be either 1.234 or 1234, so every numeric cell is observed first and the clear cases decide.
/// It is 1234 only if one of them has a thousands separator too.
class DecimalMark {
public:
    /// True if the cell is a number under either mark.
    static bool could_be_number(std::string_view cell);

    /// True if the marks make two different numbers of it.
    static bool is_ambiguous(std::string_view cell);

    void observe(std::string_view cell);

    bool has_only_points() const { return !m_point_example.empty() && m_comma_example.empty(); }

    /// The cell's number, with thousands separators removed. Nothing if it is not a number or is still ambiguous.
    std::optional<double> parse(std::string_view cell) const;

    /// Why parse() gave nothing, with the remedy.
    std::string explain(std::string_view cell) const;

private:
    std::string m_point_example; ///< A cell whose decimal mark can only be the point.
    std::string m_comma_example;
    bool m_has_groups = false;
};

} // namespace lamarck::support
