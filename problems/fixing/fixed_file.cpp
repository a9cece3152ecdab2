#include "problems/fixing/fixed_file.hpp"

#include "problems/exastencils/setup.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/fixing/conflicts.hpp"
#include "problems/fixing/value_file.hpp"
#include "problems/space/gene_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::in_quotes;
namespace {

constexpr std::size_t k_most_keys_named = 12;
constexpr std::size_t k_longest_list = 1000;

/// A file's content, before it is checked against a space.
struct FixedFileContent {
    struct Line {
        std::string name;
        Value value; ///< None for a list of a `.knowledge` file, which is one value of the generator's.
        std::string place;
    };

    std::vector<Line> lines; ///< One for each value of a list in a JSON file.
    bool is_knowledge = false;
    bool is_whole = false; ///< It describes one configuration, and was not typed as a selection of values.
    std::vector<std::string> repaired;
    std::vector<std::string> nulls;
};

FixedFileContent content_from_json(const std::string& text, const std::filesystem::path& file, const Space& space)
{
    const support::Json json = support::parse_json(text, file.string());
    support::JsonField object(json);
    FixedFileContent content;
    for (const std::string_view key : {"config", "best"}) {
        const support::Json* inner = content.is_whole || find_fixable(space, key) ? nullptr : json.find(key);
        if (inner != nullptr && inner->is_null()) {
            object.refuse(fmt::format("\"{}\" is null, so the file holds no configuration; give another", key));
        }
        if (inner != nullptr) {
            object = object.at(key);
            content.is_whole = true;
        }
    }
    for (const support::JsonField& member : object.members()) {
        if (member.json().is_null()) {
            content.nulls.push_back(member.key());
            continue;
        }
        const std::vector<support::JsonField> items = member.one_or_more();
        if (items.empty() || items.size() > k_longest_list) {
            member.expected(fmt::format("a value, or a list of 1 to {} values to choose from", k_longest_list));
        }
        for (const support::JsonField& item : items) {
            content.lines.push_back({member.key(), Value::from_json(item), item.place()});
        }
    }
    return content;
}

FixedFileContent content_from_knowledge(const std::string& text, const std::filesystem::path& file, const Space& space)
{
    const KnowledgeFile knowledge = KnowledgeFile::parse(text, file);
    FixedFileContent content{.is_knowledge = true};
    std::optional<std::vector<std::string>> chosen;
    for (const std::string_view line : support::split_lines(text)) {
        content.is_whole = content.is_whole || (line.starts_with("//") && support::trim(line).ends_with(k_tuned_mark));
        if (line.starts_with(k_repaired_mark)) {
            content.repaired = support::split_words(line.substr(k_repaired_mark.size()));
        } else if (line.starts_with(k_chosen_mark)) {
            chosen = support::split_words(line.substr(k_chosen_mark.size()));
        }
    }
    for (const KnowledgeFile::Entry& entry : knowledge.entries()) {
        if (!chosen || std::count(chosen->begin(), chosen->end(), entry.name) > 0) {
            content.lines.push_back({entry.name, knowledge.get(entry.name), file.string()});
            content.is_whole = content.is_whole || !find_fixable(space, entry.name);
        }
    }
    return content;
}

FixedFileContent read_content(const std::filesystem::path& file, const Space& space)
{
    const std::string text = support::read_text(file, k_max_problem_bytes);
    if (support::trim(text).empty()) {
        throw support::InputError(file.string() + R"(: is empty; give it values, like {"unroll": 4} or unroll = 4)");
    }
    const FixedFormat apparent = support::trim(text).starts_with('{') ? FixedFormat::json : FixedFormat::knowledge;
    const FixedFormat format = fixed_format_of(file).value_or(apparent);
    if (format != FixedFormat::json && format != FixedFormat::knowledge) {
        throw support::InputError(file.string() +
                                  ": is for a build, and lamarck does not read it; give .json or .knowledge");
    }
    return format == FixedFormat::json ? content_from_json(text, file, space)
                                       : content_from_knowledge(text, file, space);
}

/// Decides for each line of a file whether it is used, skipped, or an error.
class FixedFileReader {
public:
    FixedFileReader(const std::filesystem::path& file, const Space& space, FixedUse use)
        : m_file(file.string()), m_space(space), m_use(use), m_content(read_content(file, space))
    {
    }

    FixedValues read()
    {
        for (const FixedFileContent::Line& line : m_content.lines) {
            take(line);
        }
        resolve_conflicts();
        for (const FixedFileContent::Line& line : m_outside_domain) {
            handle_outside_domain(line);
        }
        if (m_result.values.empty() && !m_content.lines.empty()) {
            throw support::InputError(fmt::format("{}: none of its values is one that the problem searches; give a "
                                                  "file with some of: {}",
                                                  m_file, shortened(m_space.parameter_names())));
        }
        if (m_content.lines.empty()) {
            m_result.notes.push_back(m_file + " holds no values.");
        }
        m_unsearched.erase(std::unique(m_unsearched.begin(), m_unsearched.end()), m_unsearched.end());
        note_names("null", m_content.nulls);
        note_names("not searched by this problem", m_unsearched);
        note_names("inactive with its other values", m_inactive);
        return std::move(m_result);
    }

private:
    static std::string shortened(std::vector<std::string> names)
    {
        if (const std::size_t count = names.size(); count > k_most_keys_named) {
            names.resize(k_most_keys_named);
            names.push_back(fmt::format("and {} more", count - k_most_keys_named));
        }
        return support::join(names, ", ");
    }

    bool was_repaired(const std::string& name) const
    {
        return std::find(m_content.repaired.begin(), m_content.repaired.end(), name) != m_content.repaired.end();
    }

    /// Of a fixed option, or of a derived one that reads no parameter. Otherwise none.
    Value constant_of(const std::string& name) const
    {
        const auto slot = find_fixable(m_space, name);
        return slot ? m_space.constants()[*slot] : m_space.fixed().get(name);
    }

    void allow(const std::string& name, Value value)
    {
        const std::span<const Value> earlier = m_result.values.values_of(name);
        if (std::find(earlier.begin(), earlier.end(), value) == earlier.end()) {
            FixedParameters::Entry entry{name, {earlier.begin(), earlier.end()}};
            entry.values.push_back(value);
            m_result.values.set(std::move(entry));
        }
    }

    void take(const FixedFileContent::Line& line)
    {
        if (const auto slot = m_space.find_parameter(line.name)) {
            const Domain& domain = m_space.parameters()[*slot].domain;
            auto gene = domain.find(line.value);
            gene = gene || line.value.is_none() ? gene : gene_from_text(domain, line.value.str());
            if (gene) {
                allow(line.name, domain.value(*gene));
            } else {
                m_outside_domain.push_back(line);
            }
        } else if (find_fixable(m_space, line.name) && constant_of(line.name).is_none() && !line.value.is_none()) {
            allow(line.name, line.value);
        } else {
            take_unsearched(line);
        }
    }

    void take_unsearched(const FixedFileContent::Line& line)
    {
        const Value fixed = constant_of(line.name);
        if (!fixed.is_none() && fixed == line.value) {
            return;
        }
        if (!fixed.is_none() && m_use == FixedUse::fix && !was_repaired(line.name)) {
            throw support::InputError(fmt::format("{}: {} contradicts the problem, which fixes it at {}; remove it, or "
                                                  "use the file with --start-from",
                                                  line.place, Assignment({{line.name, line.value}}).str(),
                                                  fixed.str()));
        }
        if (m_use == FixedUse::fix && !m_content.is_knowledge) {
            throw support::InputError(
                fmt::format("{}: {} is no parameter or derived option; remove it, or correct it: {}", line.place,
                            in_quotes(line.name), support::suggest(line.name, m_space.option_names())));
        }
        const auto meant = fixed.is_none() ? support::closest(line.name, m_space.option_names()) : std::nullopt;
        const bool is_missing = meant && std::none_of(m_content.lines.begin(), m_content.lines.end(),
                                                      [&](const auto& other) { return other.name == *meant; });
        m_unsearched.push_back(line.name + (is_missing ? " (did you mean " + *meant + "?)" : ""));
    }

    void resolve_conflicts()
    {
        while (const auto conflict = find_conflict(m_space, m_result.values)) {
            const auto repair = std::find_if(conflict->fixed_parameters.begin(), conflict->fixed_parameters.end(),
                                             [&](const auto& entry) { return was_repaired(entry.name); });
            std::string dropped;
            if (!conflict->inactive.empty() && m_content.is_whole &&
                (m_content.is_knowledge || m_use == FixedUse::start)) {
                dropped = m_inactive.emplace_back(conflict->inactive);
            } else if (repair != conflict->fixed_parameters.end()) {
                dropped = repair->name;
                pass_over(dropped, "it is the generator's repair, and " + conflict->description);
            } else {
                throw support::InputError(
                    fmt::format("{}: {}; change or remove one of the file's values", m_file, conflict->description));
            }
            m_result.values = m_result.values.without(dropped);
        }
    }

    void handle_outside_domain(const FixedFileContent::Line& line)
    {
        const Domain& domain = m_space.parameters()[m_space.find_parameter(line.name).value()].domain;
        FixedParameters active = m_result.values;
        active.set({line.name, {domain.value(domain.at(0))}});
        const auto conflict = m_content.is_whole ? find_conflict(m_space, active) : std::nullopt;
        const std::string shown = line.value.is_none() ? "a list" : line.value.json().dump();
        if (conflict && conflict->inactive == line.name) {
            m_inactive.push_back(line.name);
        } else if (was_repaired(line.name) || (m_content.is_whole && m_use == FixedUse::start)) {
            pass_over(line.name, fmt::format("{} is not among its values ({})", shown, domain.describe()));
        } else {
            throw support::InputError(fmt::format("{}: {} cannot be {}; use one of its values ({}) or widen them",
                                                  line.place, in_quotes(line.name), shown, domain.describe()));
        }
    }

    void pass_over(const std::string& name, const std::string& reason)
    {
        m_result.notes.push_back(fmt::format("{}: {} is left to the search, since {}.", m_file, name, reason));
    }

    void note_names(std::string_view reason, const std::vector<std::string>& names)
    {
        if (!names.empty()) {
            m_result.notes.push_back(fmt::format("{}: ignored, as {}: {}.", m_file, reason, shortened(names)));
        }
    }

    std::string m_file;
    const Space& m_space;
    FixedUse m_use;
    FixedFileContent m_content;
    FixedValues m_result;
    std::vector<FixedFileContent::Line> m_outside_domain; ///< Parameters whose value is not in their domain.
    std::vector<std::string> m_unsearched;
    std::vector<std::string> m_inactive;
};

} // namespace

FixedValues read_fixed_file(const std::filesystem::path& file, const Space& space, FixedUse use)
{
    return FixedFileReader(file, space, use).read();
}

} // namespace lamarck::problems
