#pragma once

#include "results/exchange/import.hpp"

namespace lamarck::results {

/// The problem that the request names, else a stored one that the file belongs to, else one that is inferred.
/// An inferred problem that is stored already is widened to hold the file's rows as well. Throws InputError.
Destination find_destination(const Reader& reader, const ResultFile& file, const ImportRequest& request);

} // namespace lamarck::results
