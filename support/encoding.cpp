#include "support/encoding.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>

#include <utf8proc.h>

namespace lamarck::support {
namespace {

std::uint32_t byte_at(std::string_view bytes, std::size_t index)
{
    return static_cast<unsigned char>(bytes[index]);
}

const utf8proc_uint8_t* units_of(std::string_view text)
{
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

void append_utf8(std::string& text, std::uint32_t code)
{
    std::array<utf8proc_uint8_t, 4> units{};
    const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), units.data());
    text.append(units.begin(), units.begin() + length);
}

/// Without a mark, UTF-16 shows in the zero half of the first two characters, which are ASCII in all our formats.
std::optional<std::endian> utf16_order(std::string_view bytes)
{
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return bytes.starts_with("\xFF") ? std::endian::little : std::endian::big;
    }
    if (bytes.size() < 4 || (bytes[0] == 0) == (bytes[1] == 0) || (bytes[0] == 0) != (bytes[2] == 0) ||
        (bytes[1] == 0) != (bytes[3] == 0)) {
        return std::nullopt;
    }
    return bytes[1] == 0 ? std::endian::little : std::endian::big;
}

std::string from_utf16(std::string_view bytes, std::endian order)
{
    const std::size_t high = order == std::endian::little ? 1 : 0;
    const auto unit_at = [&](std::size_t i) { return byte_at(bytes, i + high) << 8U | byte_at(bytes, i + 1 - high); };
    const auto is_half = [](std::uint32_t unit, std::uint32_t first) { return (unit & 0xFC00U) == first; };
    std::string text;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        std::uint32_t code = unit_at(i);
        if (is_half(code, 0xD800) && i + 3 < bytes.size() && is_half(unit_at(i + 2), 0xDC00)) {
            i += 2;
            code = 0x10000 + ((code & 0x3FFU) << 10U | (unit_at(i) & 0x3FFU));
        } else if (is_half(code, 0xD800) || is_half(code, 0xDC00)) {
            code = 0xFFFD;
        }
        append_utf8(text, code);
    }
    return text;
}

/// What Windows calls ANSI: Latin-1 with typographic signs in place of the control codes from 0x80 to 0x9F.
std::string from_windows1252(std::string_view bytes)
{
    static constexpr std::array<std::uint32_t, 32> k_signs{
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const std::uint32_t byte = byte_at(bytes, i);
        append_utf8(text, byte >= 0x80 && byte < 0xA0 ? k_signs.at(byte - 0x80) : byte);
    }
    return text;
}

void unify_line_ends(std::string& text)
{
    if (text.find('\r') == std::string::npos) {
        return;
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || i + 1 == text.size() || text[i + 1] != '\n') {
            text[kept++] = text[i] == '\r' ? '\n' : text[i];
        }
    }
    text.resize(kept);
}

/// How many bytes at the front are known to be ASCII, from looking at eight at a time.
std::size_t ascii_prefix_length(std::string_view bytes)
{
    std::size_t length = 0;
    for (std::uint64_t word = 0; length + sizeof word <= bytes.size(); length += sizeof word) {
        std::memcpy(&word, bytes.data() + length, sizeof word);
        if ((word & 0x8080808080808080U) != 0) {
            break;
        }
    }
    return length;
}

} // namespace

bool is_valid_utf8(std::string_view bytes)
{
    for (std::size_t i = ascii_prefix_length(bytes); i < bytes.size();) {
        utf8proc_int32_t code = 0;
        const auto left = static_cast<utf8proc_ssize_t>(bytes.size() - i);
        const auto length = byte_at(bytes, i) < 0x80 ? 1 : utf8proc_iterate(units_of(bytes) + i, left, &code);
        if (length < 0) {
            return false;
        }
        i += length;
    }
    return true;
}

std::string compose(std::string_view text)
{
    utf8proc_uint8_t* units = nullptr;
    const auto length = utf8proc_map(units_of(text), static_cast<utf8proc_ssize_t>(text.size()), &units,
                                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(units, std::free);
    return length < 0 ? std::string(text) : std::string(units, units + length);
}

bool is_utf16(std::string_view bytes)
{
    return utf16_order(bytes).has_value();
}

std::string decode_text(std::string bytes)
{
    if (const auto order = utf16_order(bytes)) {
        bytes = from_utf16(bytes, *order);
    }
    constexpr std::string_view k_mark = "\xEF\xBB\xBF";
    if (bytes.starts_with(k_mark)) {
        bytes.erase(0, k_mark.size());
    }
    if (!is_valid_utf8(bytes)) {
        bytes = from_windows1252(bytes);
    }
    unify_line_ends(bytes);
    return bytes;
}

} // namespace lamarck::support
