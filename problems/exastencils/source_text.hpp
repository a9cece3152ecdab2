#pragma once

#include "problems/values/value.hpp"
#include "support/pattern.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

/// A layer or platform file. It is not parsed, only scanned outside its comments.
class SourceText {
public:
    /// A view that find_all() or assignments_to() gave, and what takes its place.
    struct Edit {
        std::string_view found;
        std::string replacement;
    };

    /// Throws InputError.
    explicit SourceText(std::filesystem::path file);

    const std::filesystem::path& file() const { return m_file; }
    const std::string& text() const { return m_text; }

    /// The views last as long as this object stays where it is.
    std::vector<std::string_view> find_all(const support::Pattern& pattern) const;

    /// What stands to the right of each `key =`.
    std::vector<std::string_view> assignments_to(std::string_view key) const;

    /// The file and the line of a view.
    std::string place_of(std::string_view found) const;

    /// An edit for each assignment that gives one of these keys another value. Throws InputError for a value that
    /// the generator's grammar cannot hold.
    std::vector<Edit> edits_for(const Assignment& values) const;
    std::string with(std::vector<Edit> edits) const;

private:
    std::filesystem::path m_file;
    std::string m_text;
    std::string m_code; ///< The text with its comments blanked out.
};

/// None unless `text` is one number, string or Boolean.
Value literal_value(std::string_view text);

} // namespace lamarck::problems
