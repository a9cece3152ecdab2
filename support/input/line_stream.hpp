#pragma once

#include "support/input/byte_stream.hpp"

#include <optional>

namespace lamarck::support {

constexpr std::size_t k_max_line_bytes = 16U << 20U;

/// The lines of a text file of any size, gzipped or not, after decode_text. Only wide text is held whole.
/// Throws like ByteStream, and for a line that is too long.
class LineStream {
public:
    LineStream(const std::filesystem::path& file, std::uint64_t limit);
    static LineStream of_text(std::string text, std::string name);

    /// Without its line end; nothing after the last. The view lasts until the next call.
    std::optional<std::string_view> next();

    /// In place of next(), for formats in which line ends mean nothing: some more of the text, empty at the end.
    /// Only wide text is decoded.
    std::string_view next_piece();

    /// Of the line that next() gave last, from 1.
    std::size_t number() const { return m_number; }
    /// That line had no line end.
    bool is_unfinished() const { return m_is_unfinished; }
    bool was_cut() const { return m_bytes && m_bytes->was_cut(); }

    /// The first 64 KB, by which to tell the format.
    std::string_view start() const { return m_start; }
    const std::string& name() const { return m_name; }

private:
    LineStream() = default;
    void hold_whole(std::string bytes);
    bool refill();

    std::string m_name;
    std::optional<ByteStream> m_bytes;
    std::string m_start;
    std::string m_undecoded;
    std::string m_lines;
    std::size_t m_position = 0; ///< In m_lines.
    std::size_t m_number = 0;
    bool m_is_unfinished = false;
};

} // namespace lamarck::support
