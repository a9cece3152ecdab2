#pragma once

#include "html/markup.hpp"
#include "results/reader.hpp"

namespace lamarck::report {

/// The page with `$HOME` for the user's home folder, so that its commands still work for them, and with made-up names
/// for other home folders and for the hosts and nodes that the database knows.
html::Html anonymised(const html::Html& body, const results::Reader& reader);

} // namespace lamarck::report
