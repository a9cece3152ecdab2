#include "support/encoding.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <fmt/core.h>
#include <iconv.h>
#include <utf8proc.h>

namespace lamarck::support {
namespace {

const utf8proc_uint8_t* units_of(std::string_view text)
{
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// How many bytes at the front are valid.
std::size_t valid_length(std::string_view bytes)
{
    std::size_t length = 0;
    while (length < bytes.size()) {
        // Most text is ASCII, which is checked eight bytes at a time.
        std::uint64_t word = 0x80;
        if (length + sizeof word <= bytes.size()) {
            std::memcpy(&word, bytes.data() + length, sizeof word);
        }
        utf8proc_int32_t code = 0;
        const auto left = static_cast<utf8proc_ssize_t>(bytes.size() - length);
        const auto step = (word & 0x8080808080808080U) == 0 ? static_cast<utf8proc_ssize_t>(sizeof word)
                                                            : utf8proc_iterate(units_of(bytes) + length, left, &code);
        if (step < 0) {
            break;
        }
        length += step;
    }
    return length;
}

/// Null without the mark of one.
const char* wide_encoding_of(std::string_view bytes)
{
    using namespace std::string_view_literals;
    return bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv) ? "UTF-32"
           : bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")           ? "UTF-16"
                                                                                      : nullptr;
}

[[noreturn]] void refuse_after(std::string_view before, const std::string& source, std::string_view fault)
{
    throw InputError(fmt::format("{}:{}: {}", source, 1 + std::count(before.begin(), before.end(), '\n'), fault));
}

} // namespace

bool is_valid_utf8(std::string_view bytes)
{
    return valid_length(bytes) == bytes.size();
}

void require_utf8(std::string_view bytes, const std::string& source)
{
    const std::size_t end = std::min(valid_length(bytes), bytes.find('\0'));
    if (end < bytes.size()) {
        refuse_after(bytes.substr(0, end), source,
                     bytes[end] == 0 ? "has a zero byte, so the file is damaged or no text; remove the line, or save "
                                       "the file as UTF-8"
                                     : fmt::format("the byte 0x{:02X} is not UTF-8; save the file as UTF-8, or convert "
                                                   "it with `iconv -f WINDOWS-1252 -t UTF-8`",
                                                   static_cast<unsigned char>(bytes[end])));
    }
}

std::string to_valid_utf8(std::string_view bytes)
{
    std::string text;
    for (std::size_t length = 0; (length = valid_length(bytes)) < bytes.size(); bytes.remove_prefix(length + 1)) {
        text.append(bytes.substr(0, length)).append("\uFFFD");
    }
    return text.append(bytes);
}

std::string compose(std::string_view text)
{
    utf8proc_uint8_t* units = nullptr;
    const auto length = utf8proc_map(units_of(text), static_cast<utf8proc_ssize_t>(text.size()), &units,
                                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(units, std::free);
    return length < 0 ? std::string(text) : std::string(units, units + length);
}

bool is_wide_text(std::string_view bytes)
{
    return wide_encoding_of(bytes) != nullptr;
}

std::string with_plain_line_ends(std::string bytes)
{
    constexpr std::string_view k_mark = "\xEF\xBB\xBF";
    bytes.erase(0, bytes.starts_with(k_mark) ? k_mark.size() : 0);
    std::size_t kept = std::min(bytes.find('\r'), bytes.size());
    for (std::size_t i = kept; i < bytes.size(); ++i) {
        if (bytes[i] != '\r' || i + 1 == bytes.size() || bytes[i + 1] != '\n') {
            bytes[kept++] = bytes[i] == '\r' ? '\n' : bytes[i];
        }
    }
    bytes.resize(kept);
    return bytes;
}

std::string decode_text(std::string bytes, const std::string& source)
{
    if (const char* encoding = wide_encoding_of(bytes)) {
        const std::unique_ptr<void, int (*)(iconv_t)> converter(::iconv_open("UTF-8", encoding), ::iconv_close);
        std::string text(bytes.size() / 2 * 3, '\0');
        char* input = bytes.data();
        char* output = text.data();
        std::size_t input_left = bytes.size();
        std::size_t output_left = text.size();
        ::iconv(converter.get(), &input, &input_left, &output, &output_left);
        text.resize(text.size() - output_left);
        if (input_left > 0) {
            refuse_after(text, source,
                         fmt::format("is not {}, as its byte-order mark says; save the file as UTF-8", encoding));
        }
        bytes = std::move(text);
    }
    return with_plain_line_ends(std::move(bytes));
}

} // namespace lamarck::support
