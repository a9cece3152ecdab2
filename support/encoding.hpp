#pragma once

#include <string>
#include <string_view>

namespace lamarck::support {

bool is_valid_utf8(std::string_view bytes);

/// Throws InputError that names the first line which is not UTF-8, or has a zero byte.
void require_utf8(std::string_view bytes, const std::string& source);

/// With U+FFFD in place of each byte that is not UTF-8.
std::string to_valid_utf8(std::string_view bytes);

/// With each letter and its accents as one character (NFC), for comparing names and values that were typed on different
/// systems. Readers do not apply it to whole files, since a path must keep its bytes.
std::string compose(std::string_view text);

/// Whether a byte-order mark says that it is UTF-16 or UTF-32.
bool is_wide_text(std::string_view bytes);

/// Without a UTF-8 mark, and with LF for CRLF and CR. All other bytes stay.
std::string with_plain_line_ends(std::string bytes);

/// Likewise, after wide text has become UTF-8. Throws InputError if it is not what its mark says.
std::string decode_text(std::string bytes, const std::string& source);

} // namespace lamarck::support
