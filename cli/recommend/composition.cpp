#include "cli/printing/output.hpp"
#include "cli/recommend/published.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::cli {
using knowledge::published::Composition;
namespace {

constexpr std::size_t k_factor_plot_width = 72;
constexpr std::size_t k_factor_plot_height = 17;

struct FactorAxis {
    double least = 0;
    double most = 0;

    FactorAxis(const Composition& composition, std::size_t factor)
    {
        const auto [low, high] =
            std::minmax_element(composition.entries.begin(), composition.entries.end(),
                                [&](const auto& a, const auto& b) { return a.factors[factor] < b.factors[factor]; });
        least = low->factors[factor];
        most = high->factors[factor];
    }

    std::size_t cell_of(double value, std::size_t cells) const
    {
        return most > least ? std::lround((value - least) / (most - least) * static_cast<double>(cells - 1))
                            : cells / 2;
    }
};

/// Problems appear as their numbers. One whose place is taken moves to the right.
void plot_factors(const Composition& composition)
{
    const FactorAxis across(composition, 0);
    const FactorAxis up(composition, 1);
    std::vector<std::string> lines(k_factor_plot_height);
    for (std::size_t index = 0; index < composition.entries.size(); ++index) {
        const std::vector<double>& factors = composition.entries[index].factors;
        const std::string mark = fmt::format(" {} ", index + 1);
        std::string& line = lines[lines.size() - 1 - up.cell_of(factors[1], lines.size())];
        line.resize(std::max(line.size(), k_factor_plot_width) + mark.size(), ' ');
        const std::size_t at =
            line.find(std::string(mark.size(), ' '), across.cell_of(factors[0], k_factor_plot_width));
        line.replace(at, mark.size(), mark);
    }
    print("\nThe second factor against the first:");
    std::vector<std::vector<std::string>> rows;
    rows.reserve(lines.size() + 2);
    for (const std::string& line : lines) {
        rows.push_back({"", "|" + line});
    }
    rows.front().front() = figure(up.most);
    rows.back().front() = figure(up.least);
    rows.push_back({"", "+" + std::string(k_factor_plot_width + 2, '-')});
    rows.push_back({"", fmt::format("  {:<{}}{}", figure(across.least), k_factor_plot_width - 4, figure(across.most))});
    print_table(rows);
}

void print_correlations(const Composition& composition)
{
    print("\nCorrelations of all factors, in hundredths:");
    std::string head = "    ";
    for (std::size_t index = 0; index < composition.entries.size(); ++index) {
        head += fmt::format("{:4}", index + 1);
    }
    print(head);
    for (std::size_t index = 0; index < composition.entries.size(); ++index) {
        std::string line = fmt::format("{:<4}", index + 1);
        for (const double correlation : composition.entries[index].correlations) {
            line += fmt::format("{:4}", std::lround(100 * correlation));
        }
        print(line);
    }
}

} // namespace

void print_composition(const Composition& composition)
{
    print(fmt::format("{} share {} configurations. Neighbours correlate by {:.2f} or more, and --compose keeps those "
                      "marked *.",
                      support::count_of(composition.entries.size(), "problem"),
                      support::with_separators(composition.configurations), composition.neighbour_correlation));
    std::vector<std::vector<std::string>> rows{{"", "problem", "factor 1", "factor 2", "neighbours"}};
    for (const Composition::Entry& entry : composition.entries) {
        std::vector<std::string> neighbours;
        neighbours.reserve(entry.neighbours.size());
        for (const std::size_t other : entry.neighbours) {
            neighbours.push_back(fmt::format("{} {:.2f}", composition.entries[other].label, entry.correlations[other]));
        }
        rows.push_back({std::to_string(rows.size()), entry.label + (entry.is_kept ? " *" : ""),
                        fmt::format("{: .3f}", entry.factors[0]), fmt::format("{: .3f}", entry.factors[1]),
                        support::join(neighbours, ", ")});
    }
    print_table(rows);
    if (!composition.incomplete.empty()) {
        print("Measured on too few of them to take part: " + support::join(composition.incomplete, ", "));
    }
    plot_factors(composition);
    print_correlations(composition);
}

} // namespace lamarck::cli
