#pragma once

#include "support/digest.hpp"

namespace lamarck::evaluator {

/// Of an ELF program or shared library, only what is loaded counts, and not the build id. Debug information, which
/// records the flags and the folder, thus does not tell equal code apart. Nor does the path of the evaluation's
/// `folder` in any file. Of a link, the path in it counts. Nothing if the file cannot be read.
std::optional<support::Digest> fingerprint(const std::filesystem::path& file, const std::filesystem::path& folder);

} // namespace lamarck::evaluator
