#pragma once

#include "evaluator/outputs/fields.hpp"
#include "evaluator/outputs/reference.hpp"

namespace lamarck::evaluator {

/// Recognises differences between two runs that only echo their inputs, such as a printed tile size.
class Echoes {
public:
    /// Recognises nothing.
    Echoes() = default;
    Echoes(const RunOutput& baseline, const RunOutput& other);

    /// The parts of a line that are words of a text that only one of the runs was given.
    std::vector<std::string_view> words_in(std::string_view line) const;

    /// Whether the two are the values of one option, or differ only by such values in their digits, as `tile32` and
    /// `tile64` do. Values like 1 and 0, or true and false, may just as well be the result of a check, so they count
    /// only in a line with the option's name.
    bool explain(std::string_view expected, std::string_view actual, std::string_view line) const;

    /// The names that the other run may have given to a file of the baseline's.
    std::vector<std::string> other_names(const std::string& file) const;

private:
    struct Change {
        std::string name; ///< In lower case.
        std::string before;
        std::string after;
    };

    bool is_change(std::string_view expected, std::string_view actual, std::string_view line) const;

    std::vector<Change> m_changes;
    std::vector<std::string> m_words;
};

} // namespace lamarck::evaluator
