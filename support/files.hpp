#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::support {

/// The bytes of a file. Throws InputError if it cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::uint64_t limit);

/// A user's text file, which is UTF-8 or has a byte-order mark; see decode_text. Throws InputError for any other.
std::string read_text(const std::filesystem::path& file, std::uint64_t limit);

/// Creates or replaces a scratch file. Throws Failure.
void write_file(const std::filesystem::path& file, std::string_view content);

/// Replaces a user's file so that readers see the old content or the new, never a part. Throws Failure.
void write_atomically(const std::filesystem::path& file, std::string_view content);

/// Removes a file, or a folder with all below it, also where folders are write-protected. Links are not followed.
/// What cannot be removed stays.
void remove_tree(const std::filesystem::path& path) noexcept;

/// Changes whenever the file is written. A missing file has the default values.
struct FileStamp {
    std::int64_t nanoseconds = 0;
    std::int64_t size = -1;

    bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& file);

/// The paths that match a shell pattern.
std::vector<std::filesystem::path> glob(const std::string& pattern);

/// The regular files that match a shell pattern, sorted. A folder that matches stands for all files below it.
std::vector<std::filesystem::path> glob_files(const std::string& pattern);

/// `text` with its pattern characters made literal for glob_files.
std::string glob_escape(std::string_view text);

} // namespace lamarck::support
