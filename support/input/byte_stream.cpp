#include "support/input/byte_stream.hpp"

#include "support/encoding.hpp"
#include "support/refusals.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace lamarck::support {
namespace {

constexpr unsigned k_piece_bytes = 256U << 10U;
constexpr std::uint64_t k_harmless_bytes = 16U << 20U;

} // namespace

void ByteStream::Closer::operator()(gzFile_s* input) const
{
    ::gzclose(input);
}

ByteStream::ByteStream(const std::filesystem::path& file, std::uint64_t limit)
    : m_file(file), m_limit(limit), m_input(::gzopen(file.c_str(), "rbe")), m_piece(k_piece_bytes, '\0')
{
    if (!m_input) {
        refuse_unreadable(file);
    }
    ::gzbuffer(m_input.get(), k_piece_bytes / 4);
    std::error_code is_irregular;
    if (const auto size = std::filesystem::file_size(file, is_irregular); !is_irregular && size > limit) {
        refuse_oversized(file, limit);
    }
}

std::string_view ByteStream::next()
{
    const int got = ::gzread(m_input.get(), m_piece.data(), k_piece_bytes);
    int fault = Z_OK;
    ::gzerror(m_input.get(), &fault);
    if (fault == Z_ERRNO) {
        refuse_unreadable(m_file);
    }
    if (got < 0) {
        throw InputError(fmt::format("{}: its gzip data is damaged after {}; copy the file again, or save what is "
                                     "left with zcat",
                                     m_file.string(), format_bytes(m_total)));
    }
    m_was_cut = m_was_cut || fault == Z_BUF_ERROR;
    m_total += got;
    check_size();
    return {m_piece.data(), static_cast<std::size_t>(got)};
}

void ByteStream::check_size() const
{
    if (m_total > m_limit) {
        refuse_oversized(m_file, m_limit);
    }
    // A pipe has no offset.
    const auto packed = m_total > k_harmless_bytes ? ::gzoffset(m_input.get()) : -1;
    if (packed > 0 && m_total / packed > k_max_expansion) {
        throw InputError(fmt::format("{}: unpacks to more than {} times its size, which is the limit; if it is the "
                                     "right file, unpack it with gunzip first",
                                     m_file.string(), k_max_expansion));
    }
}

Unpacked read_unpacked(const std::filesystem::path& file, std::uint64_t limit)
{
    ByteStream stream(file, limit);
    std::string bytes;
    std::error_code is_irregular;
    if (const auto size = std::filesystem::file_size(file, is_irregular); !is_irregular) {
        bytes.reserve(size);
    }
    for (std::string_view piece = stream.next(); !piece.empty(); piece = stream.next()) {
        bytes += piece;
    }
    return {decode_text(std::move(bytes), file), stream.was_cut()};
}

} // namespace lamarck::support
