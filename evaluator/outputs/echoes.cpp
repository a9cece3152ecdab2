#include "evaluator/outputs/echoes.hpp"

#include "evaluator/machine.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace lamarck::evaluator {
namespace {

std::optional<bool> truth_of(std::string_view text)
{
    const std::string word = support::to_lower(text);
    if (word == "1" || word == "true" || word == "on" || word == "yes" || word == "t") {
        return true;
    }
    return word == "0" || word == "false" || word == "off" || word == "no" || word == "f" ? std::optional(false)
                                                                                          : std::nullopt;
}

/// A number may be printed with other digits than it was given, and with a unit.
bool repeats(std::string_view printed, const std::string& given)
{
    const auto number = support::parse_real(given);
    const std::vector<Field> fields = number ? fields_of(printed) : std::vector<Field>();
    if (fields.size() != 1 || !fields.front().value) {
        return printed == given;
    }
    const Field& field = fields.front();
    if (field.has_unit) {
        return support::parse_real(printed.substr(0, printed.find_first_not_of("+-.0123456789"))) == number;
    }
    return std::abs(*field.value - *number) <= (field.is_whole ? 0 : field.step / 2);
}

std::vector<std::string_view> runs_of_digits(std::string_view word)
{
    std::vector<std::string_view> runs;
    while (!word.empty()) {
        const std::size_t end =
            support::is_digit(word.front()) ? word.find_first_not_of("0123456789") : word.find_first_of("0123456789");
        word.remove_prefix(runs.emplace_back(word.substr(0, end)).size());
    }
    return runs;
}

} // namespace

Echoes::Echoes(const RunOutput& baseline, const RunOutput& other)
{
    std::map<std::string, std::pair<std::string, std::string>> values;
    for (const auto& [name, value] : baseline.given) {
        values[name].first = value;
    }
    for (const auto& [name, value] : other.given) {
        values[name].second = value;
    }
    // A number of threads that is not given is that of the CPUs.
    const std::string cpus = std::to_string(allowed_cpus());
    std::set<std::string> words;
    for (const auto& [name, both] : values) {
        const auto& [before, after] = both;
        if (before != after) {
            m_changes.push_back(
                {support::to_lower(name), before.empty() ? cpus : before, after.empty() ? cpus : after});
            const std::vector<std::string> parts = support::split_words(support::join({before, after}, " "));
            std::copy_if(parts.begin(), parts.end(), std::inserter(words, words.end()),
                         [](const std::string& word) { return !support::parse_real(word) && !truth_of(word); });
        }
    }
    m_words.assign(words.begin(), words.end());
}

std::vector<std::string_view> Echoes::words_in(std::string_view line) const
{
    const auto is_edge = [&](std::size_t at) {
        const auto is_inner = [](char c) { return support::is_name_part(c) && c != '_'; };
        return at == 0 || at == line.size() || !is_inner(line[at - 1]) || !is_inner(line[at]);
    };
    std::vector<std::string_view> found;
    for (const std::string& word : m_words) {
        for (std::size_t at = line.find(word); at != std::string_view::npos; at = line.find(word, at + 1)) {
            if (is_edge(at) && is_edge(at + word.size())) {
                found.push_back(line.substr(at, word.size()));
            }
        }
    }
    return found;
}

bool Echoes::explain(std::string_view expected, std::string_view actual, std::string_view line) const
{
    if (is_change(expected, actual, line)) {
        return true;
    }
    const std::vector<std::string_view> before = runs_of_digits(expected);
    const std::vector<std::string_view> after = runs_of_digits(actual);
    return !m_changes.empty() && !support::parse_real(expected) && !support::contains(expected, ".") &&
           std::equal(before.begin(), before.end(), after.begin(), after.end(),
                      [&](std::string_view a, std::string_view b) { return a == b || is_change(a, b, line); });
}

bool Echoes::is_change(std::string_view expected, std::string_view actual, std::string_view line) const
{
    constexpr std::size_t k_prefix_letters = 4;
    const bool is_boolean = truth_of(expected) && truth_of(actual);
    return std::any_of(m_changes.begin(), m_changes.end(), [&](const Change& change) {
        if (!is_boolean) {
            return repeats(expected, change.before) && repeats(actual, change.after);
        }
        const std::vector<Field> fields = fields_of(line);
        return truth_of(change.before) == truth_of(expected) && truth_of(change.after) == truth_of(actual) &&
               std::any_of(fields.begin(), fields.end(), [&](const Field& field) {
                   const std::string word = support::to_lower(field.text);
                   return word == change.name || (word.size() >= k_prefix_letters &&
                                                  support::contains(change.name, word.substr(0, k_prefix_letters)));
               });
    });
}

std::vector<std::string> Echoes::other_names(const std::string& file) const
{
    std::vector<std::string> names;
    std::string with_all = file;
    for (const Change& change : m_changes) {
        if (support::contains(file, change.before)) {
            names.push_back(support::replace_all(file, change.before, change.after));
            if (const std::size_t at = with_all.find(change.before); at != std::string::npos) {
                with_all.replace(at, change.before.size(), change.after);
            }
        }
    }
    names.push_back(std::move(with_all));
    return names;
}

} // namespace lamarck::evaluator
