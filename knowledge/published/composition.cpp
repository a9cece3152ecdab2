#include "knowledge/published/composition.hpp"

#include "models/factors/decomposition.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace lamarck::knowledge::published {
using support::Json;
namespace {

/// The factors of two problems are two numbers each, whose correlation is always 1 or -1.
constexpr std::size_t k_fewest_composed = 3;

using Profiles = std::vector<const Profile*>;

/// Those that have nearly all the columns of `anchor`.
Profiles covering(const Profile& anchor, const Profiles& all, const KnowledgeBase& base)
{
    std::vector<char> is_wanted(base.columns.size());
    for (const Profile::Cell& cell : anchor.cells) {
        is_wanted[cell.column] = 1;
    }
    Profiles found;
    std::copy_if(all.begin(), all.end(), std::back_inserter(found), [&](const Profile* profile) {
        const auto shared = std::count_if(profile->cells.begin(), profile->cells.end(),
                                          [&](const Profile::Cell& cell) { return is_wanted[cell.column] != 0; });
        return static_cast<double>(shared) >= base.options.least_coverage * static_cast<double>(anchor.cells.size());
    });
    return found;
}

Profiles largest_block(const KnowledgeBase& base)
{
    Profiles all;
    for (const Profile& profile : base.related) {
        all.push_back(&profile);
    }
    all.push_back(&base.own);
    Profiles best;
    std::size_t best_area = 0;
    for (const Profile* anchor : all) {
        Profiles block = covering(*anchor, all, base);
        const std::size_t area = block.size() * anchor->cells.size();
        if (block.size() >= k_fewest_composed && area > best_area) {
            best = std::move(block);
            best_area = area;
        }
    }
    return best;
}

/// The ratings of the columns that all have.
std::vector<std::vector<double>> complete_rows(const Profiles& block, std::size_t columns)
{
    std::vector<std::size_t> counts(columns);
    for (const Profile* profile : block) {
        for (const Profile::Cell& cell : profile->cells) {
            ++counts[cell.column];
        }
    }
    std::vector<std::vector<double>> rows;
    for (const Profile* profile : block) {
        auto& row = rows.emplace_back();
        for (const Profile::Cell& cell : profile->cells) {
            if (counts[cell.column] == block.size()) {
                row.push_back(cell.rating);
            }
        }
    }
    return rows;
}

void find_neighbours(std::vector<Composition::Entry>& entries, double least_correlation)
{
    for (Composition::Entry& entry : entries) {
        for (std::size_t other = 0; other < entries.size(); ++other) {
            entry.correlations.push_back(models::pearson_correlation(entry.factors, entries[other].factors));
            if (&entries[other] != &entry && entry.correlations.back() >= least_correlation) {
                entry.neighbours.push_back(other);
            }
        }
        std::stable_sort(entry.neighbours.begin(), entry.neighbours.end(),
                         [&](std::size_t a, std::size_t b) { return entry.correlations[a] > entry.correlations[b]; });
    }
}

/// A greedy cover of the first `count` entries: keeps the one that represents most of those still open, until none is
/// open.
void keep_representatives(std::vector<Composition::Entry>& entries, std::size_t count, double least_correlation)
{
    std::vector<std::size_t> open(count);
    std::iota(open.begin(), open.end(), 0);
    while (!open.empty()) {
        const auto represented_by = [&](std::size_t entry) {
            return [&entries, entry, least_correlation](std::size_t other) {
                return other == entry || entries[entry].correlations[other] >= least_correlation;
            };
        };
        const std::size_t kept = *std::max_element(open.begin(), open.end(), [&](std::size_t a, std::size_t b) {
            return std::count_if(open.begin(), open.end(), represented_by(a)) <
                   std::count_if(open.begin(), open.end(), represented_by(b));
        });
        entries[kept].is_kept = true;
        std::erase_if(open, represented_by(kept));
    }
}

} // namespace

Json Composition::json() const
{
    Json::Array list;
    for (const Entry& entry : entries) {
        Json::Array neighbours;
        for (const std::size_t neighbour : entry.neighbours) {
            neighbours.emplace_back(entries[neighbour].label);
        }
        list.push_back(Json::object({{"problem", entry.label},
                                     {"factors", Json::array_of(entry.factors)},
                                     {"correlations", Json::array_of(entry.correlations)},
                                     {"neighbours", std::move(neighbours)},
                                     {"kept", entry.is_kept}}));
    }
    return Json::object({{"problems", std::move(list)},
                         {"singular_values", Json::array_of(singular_values)},
                         {"configurations", configurations},
                         {"incomplete", Json::array_of(incomplete)}});
}

Composition compose(const KnowledgeBase& base)
{
    const Profiles block = largest_block(base);
    const std::vector<std::vector<double>> rows = complete_rows(block, base.columns.size());
    if (rows.empty() || rows.front().size() < base.options.fewest_ratings) {
        throw TooLittleKnown(
            fmt::format("Composing a base takes {} problems that were measured on the same "
                        "configurations, {} or more. `lamarck sweep --sample N` gives related problems the "
                        "same ones.",
                        k_fewest_composed, base.options.fewest_ratings));
    }
    models::RowFactors decomposition = models::decompose_rows(rows);
    Composition composition{{}, std::move(decomposition.singular_values), rows.front().size()};
    for (std::size_t row = 0; row < block.size(); ++row) {
        composition.entries.push_back({block[row]->label, std::move(decomposition.factors[row])});
    }
    for (const Profile& profile : base.related) {
        if (std::find(block.begin(), block.end(), &profile) == block.end()) {
            composition.incomplete.push_back(profile.label);
        }
    }
    composition.neighbour_correlation = base.options.neighbour_correlation;
    find_neighbours(composition.entries, composition.neighbour_correlation);
    keep_representatives(composition.entries, block.size() - (block.back() == &base.own ? 1 : 0),
                         composition.neighbour_correlation);
    return composition;
}

} // namespace lamarck::knowledge::published
