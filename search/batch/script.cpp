#include "search/batch/script.hpp"

#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>

#include <fmt/core.h>

namespace lamarck::search::batch {
using support::InputError;
using support::shell_quote;
namespace {

constexpr std::array<std::string_view, 6> k_unchainable{"array", "wrap", "wait", "test-only", "clusters", "quiet"};

/// sbatch splits a directive at white space and ends it at `#`, outside quotes, and takes a backslash as an escape.
std::string directive_for(const std::string& option)
{
    const std::size_t equals = option.find('=');
    if (equals == std::string::npos || support::is_plain_shell_word(option.substr(equals + 1))) {
        return "#SBATCH " + option + "\n";
    }
    const std::string value = support::replace_all(option.substr(equals + 1), "\\", "\\\\");
    return fmt::format("#SBATCH {}=\"{}\"\n", option.substr(0, equals), support::replace_all(value, "\"", "\\\""));
}

// With --no-kill the job outlives a node, and with --open-mode a requeued job keeps its log.
constexpr std::string_view k_script_start = R"(#!/bin/sh
#SBATCH --job-name=lamarck
#SBATCH --output=lamarck-%j.out
#SBATCH --open-mode=append
#SBATCH --no-kill
#SBATCH --exclusive

# Before its time limit, the job stops and submits this script again to go on.
)";

/// The start of a script with the request's directives in place of those of the same names, and without our `cd`.
std::string with_options(std::string_view start, const Request& request)
{
    const auto is_overridden = [&](std::string_view line) {
        const auto has_its_name = [&](const std::string& option) {
            return line.starts_with("#SBATCH " + option.substr(0, option.find('=')) + "=");
        };
        return std::any_of(request.options.begin(), request.options.end(), has_its_name) ||
               (request.shares_nodes && line == "#SBATCH --exclusive");
    };
    std::string script;
    std::size_t end_of_directives = 0;
    for (const std::string_view line : support::split_lines(start)) {
        if (!is_overridden(line) && !(line.starts_with("cd ") && line.ends_with(" || exit 1"))) {
            script.append(line).append("\n");
            end_of_directives =
                line.starts_with("#SBATCH") || line.starts_with("#!") ? script.size() : end_of_directives;
        }
    }
    std::string directives;
    for (const std::string& option : request.options) {
        directives += directive_for(option);
    }
    return script.insert(end_of_directives, directives);
}

} // namespace

std::string sbatch_option(const std::string& text)
{
    const std::string bare = text.starts_with("--") ? text.substr(2) : text;
    const std::string name = bare.substr(0, bare.find('='));
    const auto is_in_name = [](char c) { return (c >= 'a' && c <= 'z') || support::is_digit(c) || c == '-'; };
    if (name.empty() || name.front() == '-' || !std::all_of(name.begin(), name.end(), is_in_name)) {
        throw InputError("give one long option of sbatch, like --constraint=skylake");
    }
    if (std::any_of(bare.begin(), bare.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; })) {
        throw InputError("sbatch takes no line breaks or control characters; remove them");
    }
    if (std::count(k_unchainable.begin(), k_unchainable.end(), name) > 0) {
        throw InputError(fmt::format("jobs that continue each other cannot have --{}; leave it out", name));
    }
    return "--" + bare;
}

std::string slurm_time(const std::string& text)
{
    if (!text.empty() && support::is_digit(text.front()) &&
        text.find_first_not_of("0123456789:-") == std::string::npos) {
        return text;
    }
    constexpr double k_longest_job = 1e9;
    const auto seconds = support::parse_duration(text);
    if (!seconds || *seconds <= 0 || *seconds > k_longest_job) {
        throw InputError("give a time like 30m, 8h, 08:00:00 or 2-00:00:00");
    }
    const auto minutes = static_cast<std::int64_t>(std::ceil(*seconds / 60));
    return fmt::format("{:02}:{:02}:00", minutes / 60, minutes % 60);
}

std::optional<double> parse_slurm_time(std::string_view text)
{
    constexpr std::array k_seconds_in{1.0, 60.0, 3600.0, 86400.0};
    const auto fields = support::split_words(support::replace_all(support::replace_all(text, "-", " "), ":", " "));
    if (fields.size() < 2 || fields.size() > k_seconds_in.size()) {
        return std::nullopt;
    }
    double seconds = 0;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const auto count = support::parse_integer(fields[fields.size() - 1 - index]);
        if (!count) {
            return std::nullopt;
        }
        seconds += static_cast<double>(*count) * k_seconds_in[index];
    }
    return seconds;
}

std::vector<std::string> overruling_variables(std::string_view script)
{
    // From INPUT ENVIRONMENT VARIABLES in sbatch(1). The other variables are named like their long options.
    static const std::map<std::string, std::string, std::less<>> k_variables{{"A", "ACCOUNT"},
                                                                             {"p", "PARTITION"},
                                                                             {"t", "TIMELIMIT"},
                                                                             {"time", "TIMELIMIT"},
                                                                             {"J", "JOB_NAME"},
                                                                             {"o", "OUTPUT"},
                                                                             {"e", "ERROR"},
                                                                             {"q", "QOS"},
                                                                             {"C", "CONSTRAINT"},
                                                                             {"G", "GPUS"},
                                                                             {"m", "DISTRIBUTION"},
                                                                             {"mem", "MEM_PER_NODE"},
                                                                             {"requeue", "NO_REQUEUE"},
                                                                             {"no-requeue", "REQUEUE"}};
    static const support::Pattern k_directive(R"(^#SBATCH([^#\n]*))");
    static const support::Pattern k_option(R"(\s-(?|-([a-z-]+)|(\w)))");
    std::vector<std::string> variables{"SBATCH_ARRAY_INX=", "SBATCH_WAIT=", "SBATCH_CLUSTERS="};
    for (const std::string_view directive : k_directive.find_all(script)) {
        for (const std::string_view option : k_option.find_all(directive)) {
            const auto known = k_variables.find(option);
            std::string name = known != k_variables.end() ? known->second : support::replace_all(option, "-", "_");
            std::transform(name.begin(), name.end(), name.begin(),
                           [](char c) { return static_cast<char>(std::toupper(static_cast<unsigned char>(c))); });
            variables.push_back("SBATCH_" + name + "=");
        }
    }
    return variables;
}

bool has_own_commands(std::string_view script)
{
    const std::vector<std::string_view> lines = support::split_lines(script);
    const auto count = std::count_if(lines.begin(), lines.end(), [](std::string_view line) {
        return !line.starts_with("#SBATCH") && !support::contains(k_script_start, line);
    });
    constexpr int k_closing_lines = 3;
    return count > k_closing_lines;
}

std::string script_for(const Request& request, const std::filesystem::path& program,
                       const std::filesystem::path& folder)
{
    static const support::Pattern k_exec_line(R"(^exec .* batch (.*) --script="\$0")");
    static const support::Pattern k_margin(R"( --margin=([\d.]+)$)");
    const std::string_view earlier = request.earlier_script;
    const auto exec_lines = k_exec_line.matches(earlier);
    const std::string_view start =
        exec_lines.empty() ? k_script_start : std::string_view(earlier.begin(), exec_lines[0].whole.begin());
    const auto margins = k_margin.find_all(exec_lines.empty() ? "" : exec_lines[0].group);
    const auto margin = request.margin || margins.empty() ? request.margin : support::parse_real(margins[0]);
    return with_options(start, request) + fmt::format("cd {} || exit 1\n"
                                                      "exec {} batch {}{} --script=\"$0\" \"$@\" -- \\\n    {}\n",
                                                      shell_quote(folder.native()), shell_quote(program.native()),
                                                      shell_quote("--db=" + request.database.native()),
                                                      margin ? " --margin=" + support::format_real(*margin) : "",
                                                      support::shell_join(request.command));
}

} // namespace lamarck::search::batch
