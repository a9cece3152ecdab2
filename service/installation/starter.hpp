#pragma once

#include "service/starter.hpp"

namespace lamarck::service {

/// A commented problem file to be saved at `problem`, and beside it the small program that it tunes.
std::vector<NewFile> starter_files(const std::filesystem::path& problem);

} // namespace lamarck::service
