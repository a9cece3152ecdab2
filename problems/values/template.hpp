#pragma once

#include "problems/values/value.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

/// Text with `{name}` placeholders. Values are put in once and never read as templates themselves.
class Template {
public:
    struct Part {
        enum class Kind { literal, value, words }; ///< `words` is `{name*}`.
        Kind kind = Kind::literal;
        std::string text; ///< The literal text, or the name.
    };

    /// For arguments and variables: `{{` and `}}` are braces, and any other brace must belong to one of `names`.
    /// Throws InputError without a place.
    static Template strict(std::string_view text, const std::vector<std::string>& names);

    /// For the content of files, which is often code: everything but `{name}` with one of `names` is literal.
    static Template lenient(std::string_view text, const std::vector<std::string>& names);
    static Template literal(std::string_view text);

    const std::vector<Part>& parts() const { return m_parts; }
    bool splits_words() const;

    /// Nothing if it mentions a name that has no value.
    std::optional<std::string> render(const Assignment& values) const;

    /// As arguments: none if it mentions a name without a value, one per word for `{name*}`, else one.
    std::vector<std::string> render_arguments(const Assignment& values) const;

private:
    void add_literal(std::string_view text);

    std::vector<Part> m_parts;
};

/// Placeholders that every template may use beside the options.
constexpr std::string_view k_problem_dir = "problem_dir";
constexpr std::string_view k_work_dir = "work_dir";

} // namespace lamarck::problems
