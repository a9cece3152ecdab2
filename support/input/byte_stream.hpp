#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace lamarck::support {

/// How many times larger gzip data may become, once it is past 16 MB. Measurements reach about 50.
constexpr std::uint64_t k_max_expansion = 250;

/// The bytes of a file or pipe, piece by piece, and unpacked if they are gzip data.
/// Throws InputError if it cannot be read, is damaged, expands too much, or gives more than `limit` bytes.
class ByteStream {
public:
    ByteStream(const std::filesystem::path& file, std::uint64_t limit);

    /// Empty at the end. All but the last piece have 256 KB. The view lasts until the next call.
    std::string_view next();

    /// The gzip data ended early. Known once next() has reached the end.
    bool was_cut() const { return m_was_cut; }

private:
    struct Closer {
        void operator()(gzFile_s* input) const;
    };

    void check_size() const;

    std::filesystem::path m_file;
    std::uint64_t m_limit;
    std::unique_ptr<gzFile_s, Closer> m_input;
    std::string m_piece;
    std::uint64_t m_total = 0;
    bool m_was_cut = false;
};

struct Unpacked {
    std::string text;
    bool was_cut = false;
};

/// A whole text file, gzipped or not, after decode_text. Throws like ByteStream.
Unpacked read_unpacked(const std::filesystem::path& file, std::uint64_t limit);

} // namespace lamarck::support
