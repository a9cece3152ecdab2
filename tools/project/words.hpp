#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Conversions between shell lines, lists of arguments, and the templates of a problem file.
namespace lamarck::tools::project {

using Words = std::vector<std::string>;

Words operator+(Words left, const Words& right);

/// The quote that is open at the end of a piece of a shell line, or 0.
char open_quote(std::string_view text);

/// The arguments that a shell would make of a line. Nothing if it needs a shell: pipes, variables, patterns.
std::optional<Words> plain_words(std::string_view line);

/// The same for the value of an option. Throws InputError if it needs a shell.
Words option_words(std::string_view option, std::string_view text);

/// The template that renders as this text: its braces are doubled.
std::string as_template(std::string_view text);
Words as_templates(Words words);

/// A user's build line as a template. `{flags}` gives one argument for each flag where it stands alone, and stays
/// within its word or its quotes elsewhere. All other braces are literal.
std::string build_template(std::string_view line);

} // namespace lamarck::tools::project
