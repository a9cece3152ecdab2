#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lamarck::evaluator {

/// Keeps the beginning and the end of a stream within a limit, since the first holds the cause of an error and the
/// second the results.
class Capture {
public:
    explicit Capture(std::uint64_t limit) : m_half(limit / 2) {}

    void append(std::string_view bytes);

    /// Whether it can take that many more without dropping any.
    bool has_room_for(std::size_t bytes) const { return m_total + bytes <= 2 * m_half; }

    /// Where something was dropped, a line says so, and no line is left cut in two: half a number would be misread.
    std::string text() const;

    /// Whether a text from text() has lost its middle.
    static bool is_cut(std::string_view text);

private:
    std::size_t m_half;
    std::uint64_t m_total = 0;
    std::string m_head;
    std::string m_tail;
};

} // namespace lamarck::evaluator
