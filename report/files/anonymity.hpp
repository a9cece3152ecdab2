#pragma once

#include "html/markup.hpp"
#include "results/reader.hpp"

namespace lamarck::report {

/// The page with `$HOME` for the user's home folder, so that its commands still work for them, and with made-up names
/// for other home folders and for the hosts and nodes that the database knows.
html::Html anonymised(const html::Html& body, const results::Reader& reader);

/// The same for the home folders in plain text, or in a script for a shell.
std::string without_homes(std::string_view text, bool is_script);

} // namespace lamarck::report
