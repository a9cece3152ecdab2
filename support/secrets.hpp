#pragma once

#include <span>
#include <string>
#include <string_view>

/// Keeps the values of secret variables out of text that is stored or shared.
///
/// A variable is secret by its name (API_TOKEN, PGPASSWORD, LICENSE_KEY), unless its value is too ordinary to be told
/// from other output, like `true`, `2048` or the path of a file. The password in a URL is secret in any variable.
namespace lamarck::support {

/// `text` with `[NAME]` in place of each secret of this process's environment, also where a shell, JSON or a URL has
/// quoted it, or only one of its lines appears. Call it before shortening a text, since a part is not recognised.
/// Any thread may call it, and without secrets it does not read the text.
std::string without_secrets(std::string text);

/// Likewise, and also for the secrets among further `NAME=value` entries.
std::string without_secrets(std::string text, std::span<const std::string> variables);

/// Whether the name is certainly a secret's: true for `token` and `API_KEY`, false for `sort_key` and `TOKEN_LIMIT`.
bool names_a_secret(std::string_view name);

} // namespace lamarck::support
