#include "cli/printing/output.hpp"

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::cli {
namespace {

constexpr std::size_t k_log_lines = 15;

std::size_t width_of(std::string_view text)
{
    return std::count_if(text.begin(), text.end(),
                         [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; });
}

} // namespace

void print_raw(std::string_view bytes)
{
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) {
        support::throw_system_failure("cannot write the output");
    }
}

void print(std::string_view line)
{
    print_raw(support::printable(line) + "\n");
}

void print_json(const support::Json& json)
{
    print_raw(json.dump() + "\n");
}

void remark(std::string_view line)
{
    std::fflush(stdout);
    support::write_all(STDERR_FILENO, support::printable(support::without_secrets(std::string(line))) + "\n");
}

void flush_output()
{
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        support::throw_system_failure("cannot write the output");
    }
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent)
{
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column + 1 < row.size(); ++column) {
            widths[column] = std::max(widths[column], width_of(row[column]));
        }
    }
    for (const auto& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += row[column];
            line.append(column + 1 < row.size() ? widths[column] + 2 - width_of(row[column]) : 0, ' ');
        }
        print(line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

std::string figure(double value)
{
    return std::abs(value) >= 1e4 && std::abs(value) < 1e9 ? fmt::format("{:.0f}", value)
                                                           : fmt::format("{:.4g}", value);
}

std::string describe(const problems::Metrics& metrics, const problems::Units& units)
{
    std::vector<std::string> parts;
    for (const auto& [name, value] : metrics) {
        const auto unit = units.find(name);
        parts.push_back(name + " " + figure(value) +
                        (unit == units.end() || unit->second.empty() ? "" : " " + unit->second));
    }
    return support::join(parts, ", ");
}

std::string describe(const results::Tally& tally)
{
    std::vector<std::string> parts;
    for (const auto& [status, count] : tally) {
        parts.push_back(fmt::format("{} {}", count, name_of(status)));
    }
    return parts.empty() ? "none" : support::join(parts, ", ");
}

std::string describe_failure(const problems::Outcome& outcome)
{
    return name_of(outcome.status) + (outcome.stage.empty() ? "" : " in stage " + support::in_quotes(outcome.stage)) +
           (outcome.message.empty() ? "" : ": " + support::replace_all(outcome.message, "\n", " "));
}

std::string quote_log(const problems::Outcome& outcome)
{
    const std::vector<std::string_view> lines = support::split_lines(support::trim(outcome.log));
    std::string text;
    for (std::size_t line = lines.size() - std::min(lines.size(), k_log_lines); line < lines.size(); ++line) {
        text += fmt::format("\n  | {}", lines[line]);
    }
    return text;
}

} // namespace lamarck::cli
