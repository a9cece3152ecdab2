#pragma once

#include <filesystem>

/// A build may write its own folder into what it makes: as an RPATH, in a libtool wrapper, in a .pc file.
namespace lamarck::evaluator {

/// Whether a file's content, or a link's target, has that text. False for a file of over 1 GiB, which is data.
bool holds_path(const std::filesystem::path& file, const std::string& path);

/// Puts `to` in the place of `from`, and keeps the file's time and permissions. A binary file has offsets, so there the
/// two must be equally long, or else `to` is filled up with slashes. False if it is too long. Throws Failure.
bool relocate(const std::filesystem::path& file, const std::string& from, std::string to);

} // namespace lamarck::evaluator
