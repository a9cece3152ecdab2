#include "analysis/causes.hpp"

#include "results/failures.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <unordered_map>

namespace lamarck::analysis {
namespace {

constexpr std::size_t k_most_error_line_bytes = 300;

/// Where `word` first stands apart from a longer name or an option, unlike in `-Werror` or `error_norm`.
std::size_t find_whole_word(const std::string& text, std::string_view word)
{
    std::size_t at = text.find(word);
    while (at != std::string::npos && ((at > 0 && (support::is_name_part(text[at - 1]) || text[at - 1] == '-')) ||
                                       support::is_name_part(text[at + word.size()]))) {
        at = text.find(word, at + 1);
    }
    return at;
}

std::string_view first_error_line(std::string_view log)
{
    const std::string lower = support::to_lower(log);
    // Without a word boundary these also find Python's and Java's names of exceptions.
    std::size_t at = std::min(lower.find("error:"), lower.find("exception"));
    for (const std::string_view word : {"error", "fatal", "assertion"}) {
        at = std::min(at, find_whole_word(lower, word));
    }
    if (at == std::string::npos) {
        return {};
    }
    const std::size_t start = log.rfind('\n', at) + 1;
    return support::trim(log.substr(start, std::min(log.find('\n', at) - start, k_most_error_line_bytes)));
}

/// Each word with a digit in it becomes `#`. That covers figures, addresses, and the folders of evaluations.
std::string without_numbers(std::string_view text)
{
    std::string masked;
    for (const std::string& word : support::split_words(text)) {
        masked += std::any_of(word.begin(), word.end(), support::is_digit) ? "#" : word;
        masked += ' ';
    }
    return masked;
}

/// The signal of a program's own fault, also where a shell reports it as a status.
std::optional<int> crash_signal(std::string_view message)
{
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL}) {
        if (message == "exit status " + std::to_string(128 + signal) ||
            message.starts_with("killed by signal " + std::to_string(signal) + " ")) {
            return signal;
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<Cause> causes_of_failure(const results::Reader& reader, results::RevisionKey revision)
{
    std::vector<Cause> causes;
    std::unordered_map<std::string, std::size_t> positions;
    results::each_failure(reader, revision, [&](const results::FailedTrial& failed) {
        // Such a message says little but its number, so the log has to tell the cause.
        const bool is_bare = failed.message.empty() || failed.message.starts_with("exit status") ||
                             failed.message.starts_with("killed by signal");
        const std::string_view error_line = is_bare ? first_error_line(failed.log) : "";
        const auto signal = crash_signal(failed.message);
        const std::string message =
            signal ? "crash (" + std::string(::strsignal(*signal)) + ")" : std::string(failed.message);
        const std::string signature =
            support::join({name_of(failed.status), std::string(failed.stage),
                           is_bare ? message : without_numbers(message), without_numbers(error_line)},
                          "\n");
        const auto [known, is_new] = positions.try_emplace(signature, causes.size());
        if (is_new) {
            causes.push_back({failed.status, std::string(failed.stage), message, std::string(error_line)});
        }
        causes[known->second].trials.push_back(failed.trial);
    });
    std::stable_sort(causes.begin(), causes.end(),
                     [](const Cause& a, const Cause& b) { return a.trials.size() > b.trials.size(); });
    return causes;
}

} // namespace lamarck::analysis
