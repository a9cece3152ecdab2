#include "support/input/line_stream.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"

#include <utility>

#include <fmt/core.h>

namespace lamarck::support {
namespace {

constexpr std::size_t k_start_bytes = 64U << 10U;

/// The length of the lines that are certainly complete. A carriage return at the very end may yet get its line feed.
std::size_t complete_length(std::string_view bytes)
{
    if (bytes.ends_with('\r')) {
        bytes.remove_suffix(1);
    }
    return bytes.find_last_of("\r\n") + 1;
}

} // namespace

LineStream::LineStream(const std::filesystem::path& file, std::uint64_t limit)
    : m_name(file.string()), m_bytes(std::in_place, file, limit), m_undecoded(m_bytes->next())
{
    if (!is_wide_text(m_undecoded)) {
        m_start = with_plain_line_ends(m_undecoded.substr(0, k_start_bytes));
        return;
    }
    for (std::string_view piece = m_bytes->next(); !piece.empty(); piece = m_bytes->next()) {
        m_undecoded += piece;
    }
    hold_whole(std::exchange(m_undecoded, {}));
}

LineStream LineStream::of_text(std::string text, std::string name)
{
    LineStream stream;
    stream.m_name = std::move(name);
    stream.hold_whole(std::move(text));
    return stream;
}

void LineStream::hold_whole(std::string bytes)
{
    m_lines = decode_text(std::move(bytes), m_name);
    m_start = m_lines.substr(0, k_start_bytes);
}

std::optional<std::string_view> LineStream::next()
{
    if (m_position >= m_lines.size() && !refill()) {
        return std::nullopt;
    }
    const std::size_t end = m_lines.find('\n', m_position);
    const std::string_view line = std::string_view(m_lines).substr(m_position, end - m_position);
    m_is_unfinished = end == std::string::npos;
    m_position += line.size() + 1;
    ++m_number;
    return line;
}

std::string_view LineStream::next_piece()
{
    if (m_position >= m_lines.size()) {
        m_lines = m_undecoded.empty() && m_bytes ? std::string(m_bytes->next()) : std::exchange(m_undecoded, {});
        m_position = 0;
    }
    return std::string_view(m_lines).substr(std::exchange(m_position, m_lines.size()));
}

bool LineStream::refill()
{
    std::size_t length = complete_length(m_undecoded);
    while (length == 0 && m_bytes) {
        if (m_undecoded.size() > k_max_line_bytes) {
            throw InputError(fmt::format("{}:{}: this line is longer than the limit of {}; check that it is the right "
                                         "file",
                                         m_name, m_number + 1, format_bytes(k_max_line_bytes)));
        }
        const std::string_view piece = m_bytes->next();
        const std::size_t complete = complete_length(piece);
        length = piece.empty() || complete > 0 ? m_undecoded.size() + complete : 0;
        m_undecoded += piece;
        if (piece.empty()) {
            break;
        }
    }
    m_lines = with_plain_line_ends(m_undecoded.substr(0, length));
    m_undecoded.erase(0, length);
    m_position = 0;
    return !m_lines.empty();
}

} // namespace lamarck::support
