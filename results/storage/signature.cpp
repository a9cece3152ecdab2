#include "results/storage/signature.hpp"

#include "support/input/byte_stream.hpp"

namespace lamarck::results {

bool is_database(const std::filesystem::path& file)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) &&
           support::ByteStream(file, UINT64_MAX).next().starts_with("SQLite format 3");
}

bool is_journal(const std::filesystem::path& file)
{
    using namespace std::string_view_literals;
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
        return false;
    }
    support::ByteStream stream(file, UINT64_MAX);
    const std::string_view start = stream.next();
    // A rollback journal begins with zeros until it is synced.
    return start.starts_with("\x37\x7F\x06") || start.starts_with("\xD9\xD5\x05\xF9") ||
           start.starts_with("\0\0\0\0\0\0\0\0"sv);
}

} // namespace lamarck::results
