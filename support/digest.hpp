#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lamarck::support {

/// A 128-bit content hash (XXH3). It is not cryptographic.
struct Digest {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 in the generated comparison for a pointer.
    auto operator<=>(const Digest&) const = default;
    std::string hex() const;
    static std::optional<Digest> from_hex(std::string_view text);
};

struct DigestHash {
    std::size_t operator()(const Digest& digest) const noexcept { return digest.low; }
};

Digest digest_of(std::span<const std::byte> bytes);
Digest digest_of(std::string_view text);

/// Nothing if the file cannot be read.
std::optional<Digest> digest_of_file(const std::filesystem::path& file);

} // namespace lamarck::support
