#pragma once

#include <string>
#include <vector>

namespace lamarck::html {

/// A measurement in four digits: `0.1235`, `86,058`, `1.5e-07`.
std::string number(double value);

struct Tick {
    double value = 0;
    std::string label;
};

/// Maps values onto an axis. Ends that are equal are moved apart.
class Scale {
public:
    static Scale linear(double low, double high);
    /// Linear, with ticks at whole numbers only.
    static Scale counting(double low, double high);
    /// Needs low > 0.
    static Scale logarithmic(double low, double high);
    /// Row i has the value i, and the first is at the top.
    static Scale rows(std::vector<std::string> labels);

    /// Extended at each end by this fraction of its length.
    Scale padded(double share) const;

    bool is_logarithmic() const { return m_kind == Kind::logarithmic; }
    bool has_rows() const { return m_kind == Kind::rows; }

    /// 0 at the low end and 1 at the high end, and beyond them for values outside.
    double share_of(double value) const;
    double value_at(double share) const;

    /// Ticks at round values, at most `most` unless that would leave fewer than two. A scale of rows gives all rows.
    std::vector<Tick> ticks(std::size_t most) const;

private:
    enum class Kind { linear, counting, logarithmic, rows };

    Scale(Kind kind, double low, double high);
    std::vector<Tick> even_ticks(std::size_t most) const;
    std::vector<Tick> decade_ticks(std::size_t most) const;

    Kind m_kind;
    double m_low; ///< Of a logarithmic scale, the logarithm.
    double m_high;
    std::vector<std::string> m_labels;
};

} // namespace lamarck::html
