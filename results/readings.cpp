#include "results/readings.hpp"

#include "problems/space/partial_configuration.hpp"
#include "results/columns.hpp"

#include <algorithm>
#include <unordered_map>

namespace lamarck::results {
using problems::Configuration;
using problems::Gene;
namespace {

/// The values of a real interval never come back.
constexpr std::size_t k_most_spellings_kept = 4096;

/// The length of the JSON scalar with which `text` starts.
std::size_t scalar_length(std::string_view text)
{
    if (!text.starts_with('"')) {
        return std::min(text.find_first_of(",}"), text.size());
    }
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') {
        end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
}

/// Turns the text of config_text into genes. It parses each spelling of a value once, and not each row.
class ConfigDecoder {
public:
    explicit ConfigDecoder(const problems::Space& space) : m_space(space), m_partial(space)
    {
        for (problems::Slot slot = 0; slot < space.parameters().size(); ++slot) {
            m_columns.push_back({slot, support::Json(space.parameters()[slot].name).dump() + ':'});
        }
        std::sort(m_columns.begin(), m_columns.end(), [&](const Column& a, const Column& b) {
            return space.parameters()[a.slot].name < space.parameters()[b.slot].name;
        });
    }

    std::optional<Configuration> decode(std::string_view text)
    {
        Configuration configuration{std::vector(m_columns.size(), Gene::inactive)};
        if (read_genes(text, configuration) && is_settled(configuration)) {
            return configuration;
        }
        // The space has changed since, and may still hold the trial.
        return m_space.match(assignment_from(text)).configuration;
    }

private:
    struct Column {
        problems::Slot slot = 0;
        std::string key;
        std::unordered_map<std::string, Gene> genes; ///< By spelling; inactive for a value outside the domain.
    };

    bool read_genes(std::string_view text, Configuration& configuration)
    {
        for (Column& column : m_columns) {
            if (!text.empty() && text.substr(1).starts_with(column.key)) {
                text.remove_prefix(1 + column.key.size());
                const std::size_t length = scalar_length(text);
                configuration.genes[column.slot] = gene_of(column, std::string(text.substr(0, length)));
                text.remove_prefix(length);
            }
        }
        return text == "}";
    }

    Gene gene_of(Column& column, std::string spelling) const
    {
        if (const auto known = column.genes.find(spelling); known != column.genes.end()) {
            return known->second;
        }
        const problems::Parameter& parameter = m_space.parameters()[column.slot];
        const problems::Value value = assignment_from('{' + column.key + spelling + '}').get(parameter.name);
        const Gene gene = parameter.domain.find(value).value_or(Gene::inactive);
        if (column.genes.size() < k_most_spellings_kept) {
            column.genes.emplace(std::move(spelling), gene);
        }
        return gene;
    }

    bool is_settled(const Configuration& configuration)
    {
        for (const problems::Group& group : m_space.groups()) {
            for (const problems::Step& step : group.steps) {
                if (m_partial.open(step.slot)) {
                    if (configuration.genes[step.slot] == Gene::inactive) {
                        return false;
                    }
                    m_partial.set(step.slot, configuration.genes[step.slot]);
                }
                if (m_partial.first_violated(step) != nullptr) {
                    return false;
                }
            }
        }
        return m_partial.configuration() == configuration;
    }

    const problems::Space& m_space;
    problems::PartialConfiguration m_partial;
    std::vector<Column> m_columns; ///< Sorted by name.
};

} // namespace

std::vector<Reading> readings_of(const Reader& reader, const Selection& selection)
{
    const problems::Space& space = selection.problem.space;
    ConfigDecoder decoder(space);
    std::vector<Reading> readings;
    // Search by search, the index gives the rows in order, and SQLite has nothing to sort.
    for (const Search& search : selection.searches) {
        for (Rows row = reader.connection().query("SELECT id, config, repairs, status, iif(cost IS NULL, NULL, "
                                                  "coalesce(corrected, cost)), samples, population "
                                                  "FROM trial WHERE search = ? ORDER BY id",
                                                  {search.key});
             row.next();) {
            if (auto asked = decoder.decode(row.text(1))) {
                readings.push_back(
                    {TrialKey{row.integer(0)}, search.key,
                     row.is_null(2) ? std::move(*asked) : space.inherit(*asked, assignment_from(row.text(2))),
                     status_from(row.text(3)), row.maybe<double>(4), static_cast<std::size_t>(row.integer(5)),
                     row.maybe<std::size_t>(6)});
            }
        }
    }
    const auto is_older = [](const Reading& a, const Reading& b) { return a.trial < b.trial; };
    if (!std::is_sorted(readings.begin(), readings.end(), is_older)) {
        std::sort(readings.begin(), readings.end(), is_older);
    }
    return readings;
}

} // namespace lamarck::results
