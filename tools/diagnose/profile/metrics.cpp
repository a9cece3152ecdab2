#include "tools/diagnose/profile/metrics.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace lamarck::tools::diagnose {
using problems::Assignment;
using problems::Value;
namespace {

constexpr std::size_t k_remarks_kept = 3;

Value count_value(std::size_t count)
{
    return Value(static_cast<std::int64_t>(count));
}

void add_facts(const Region& region, const Facts& facts, Assignment& metrics)
{
    const std::size_t accesses = facts.unit_stride + facts.regular_stride + facts.irregular_stride;
    for (const auto& [name, count] : {std::pair{"lines", region.place.last_line - region.place.first_line + 1},
                                      {"divisions", facts.divisions},
                                      {"accesses", accesses},
                                      {"mpi_calls", facts.mpi_calls},
                                      {"blocking_calls", facts.blocking_calls},
                                      {"writes", facts.writes},
                                      {"write_items", facts.write_items}}) {
        metrics.set(name, count_value(count));
    }
    const auto all = static_cast<double>(std::max<std::size_t>(accesses, 1));
    for (const auto& [name, count] : {std::pair{"stride1_share", facts.unit_stride},
                                      {"regular_share", facts.regular_stride},
                                      {"irregular_share", facts.irregular_stride}}) {
        metrics.set(name, Value(support::round_to_digits(static_cast<double>(count) / all, 4)));
    }
}

void add_remarks(HotSpot& spot, const Code::File& file)
{
    using enum Remark::Kind;
    const Place& place = spot.region.place;
    std::vector<const Remark*> remarks;
    std::set<Remark::Kind> kinds;
    std::size_t factor = 1;
    for (auto at = file.remarks.lower_bound(place.first_line); at != file.remarks.upper_bound(place.last_line); ++at) {
        remarks.push_back(&at->second);
        kinds.insert(at->second.kind);
        factor = std::max(factor, at->second.factor);
    }
    // The remainder of a vectorised loop is a loop too, which stays scalar or is unrolled completely.
    const bool is_vectorized = kinds.contains(vectorized);
    spot.metrics.set("vectorized", Value(is_vectorized));
    spot.metrics.set("fully_unrolled", Value(kinds.contains(fully_unrolled) && !is_vectorized));
    spot.metrics.set("unroll_factor", count_value(factor));
    for (const Remark* remark : remarks) {
        const bool is_of_remainder =
            is_vectorized && (remark->kind == not_vectorized || remark->kind == fully_unrolled);
        if (!is_of_remainder && spot.remarks.size() < k_remarks_kept &&
            std::count(spot.remarks.begin(), spot.remarks.end(), remark->text) == 0) {
            spot.remarks.push_back(remark->text);
        }
    }
}

/// Tools name a file by more or less of its path.
bool is_same_file(const std::string& one, const std::string& other)
{
    const auto ending = [](const std::string& path) {
        const std::size_t dots = path.rfind("./");
        return "/" + path.substr(dots == std::string::npos ? 0 : dots + 2);
    };
    return ending(one).ends_with(ending(other)) || ending(other).ends_with(ending(one));
}

/// The sums of the imported rows.
class ImportedSums {
public:
    explicit ImportedSums(const std::vector<Region>& regions) : m_regions(regions)
    {
        for (const Region& region : regions) {
            m_files.insert(region.place.file);
            m_by_routine[routine_key(region.routine)];
        }
    }

    /// False if its place is none of the program's.
    bool add(const ImportedRow& row)
    {
        problems::Metrics* sums = sums_for(row);
        for (const auto& [name, value] : sums != nullptr ? row.metrics : problems::Metrics()) {
            (*sums)[name] += value;
        }
        for (const auto& [name, value] : sums != &m_totals ? row.metrics : problems::Metrics()) {
            m_placed.insert(name);
        }
        return sums != nullptr;
    }

    void write_metrics(const Region& region, Assignment& metrics)
    {
        const bool is_program = region.kind == Region::Kind::program;
        for (const auto* sums :
             {is_program ? &m_totals : &m_by_routine[routine_key(region.routine)], &m_by_region[key(region)]}) {
            for (const auto& [name, value] : *sums) {
                // Every spot can read the whole program's metrics, and one without a row must not take them for its
                // own.
                metrics.set(is_program && m_placed.contains(name) ? "total_" + name : name, Value(value));
            }
        }
    }

private:
    using Key = std::tuple<std::string, std::size_t, Region::Kind>;

    static Key key(const Region& region) { return {region.place.file, region.place.first_line, region.kind}; }
    static std::string routine_key(const std::string& name) { return support::to_lower(plain_routine_name(name)); }

    /// A name that fits several files names none.
    std::set<std::string>::const_iterator find_file(const std::string& name) const
    {
        const auto fits = [&](const std::string& file) { return is_same_file(file, name); };
        return !m_files.contains(name) && std::count_if(m_files.begin(), m_files.end(), fits) == 1
                   ? std::find_if(m_files.begin(), m_files.end(), fits)
                   : m_files.find(name);
    }

    problems::Metrics* sums_for(const ImportedRow& row)
    {
        if (row.line > 0 && !row.file.empty()) {
            const auto file = find_file(row.file);
            const auto region = file == m_files.end() ? std::nullopt : region_at(m_regions, *file, row.line);
            return region ? &m_by_region[key(m_regions[*region])] : nullptr;
        }
        const auto routine = m_by_routine.find(routine_key(row.function));
        return row.function.empty() ? &m_totals : routine == m_by_routine.end() ? nullptr : &routine->second;
    }

    const std::vector<Region>& m_regions;
    std::set<std::string> m_files;
    std::set<std::string> m_placed; ///< The metrics that some line or function has.
    std::map<Key, problems::Metrics> m_by_region;
    std::map<std::string, problems::Metrics> m_by_routine;
    problems::Metrics m_totals;
};

} // namespace

void add_code_metrics(HotSpot& spot, const Code& code)
{
    const auto file = code.files.find(spot.region.place.file);
    if (file == code.files.end()) {
        return;
    }
    spot.metrics.set("language", Value(file->second.language));
    if (!file->second.family.empty()) {
        spot.metrics.set("compiler", Value(file->second.family));
    }
    if (spot.region.facts) {
        add_facts(spot.region, *spot.region.facts, spot.metrics);
    }
    if (spot.region.kind == Region::Kind::inner_loop && file->second.has_report) {
        add_remarks(spot, file->second);
    }
}

std::size_t add_imported_metrics(const std::vector<ImportedRow>& rows, const std::vector<Region>& regions,
                                 std::vector<HotSpot>& spots, Assignment& totals)
{
    // A routine whose source is unknown is a region only among the spots.
    std::vector<Region> all = regions;
    for (const HotSpot& spot : spots) {
        if (!spot.region.facts) {
            all.push_back(spot.region);
        }
    }
    ImportedSums sums(all);
    std::size_t unmatched = 0;
    for (const ImportedRow& row : rows) {
        unmatched += sums.add(row) ? 0 : 1;
    }
    for (HotSpot& spot : spots) {
        sums.write_metrics(spot.region, spot.metrics);
    }
    sums.write_metrics({Region::Kind::program}, totals);
    return unmatched;
}

} // namespace lamarck::tools::diagnose
