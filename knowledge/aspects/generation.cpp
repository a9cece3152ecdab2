#include "knowledge/aspects/generation.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::knowledge {
namespace {

std::vector<std::string> values_seen_of(const std::string& name, const Attribution& attribution)
{
    std::set<std::string> values;
    for (const Profile& profile : attribution.profiles) {
        if (const auto found = profile.aspects.find(name); found != profile.aspects.end()) {
            values.insert(found->second);
        }
    }
    return {values.begin(), values.end()};
}

/// Puts together the knowledge for one combination of aspects.
class KnowledgeGenerator {
public:
    KnowledgeGenerator(const Attribution& attribution, Aspects aspects)
        : m_attribution(attribution), m_result{std::move(aspects)}
    {
        for (const Profile& profile : attribution.profiles) {
            m_result.related.push_back(profile.label);
        }
    }

    GeneratedKnowledge generate(const problems::Space* space)
    {
        if (m_attribution.profiles.empty()) {
            m_result.gaps.emplace_back("There is no related problem with enough results to learn from.");
            return std::move(m_result);
        }
        if (m_attribution.profiles.size() == 1) {
            m_result.gaps.push_back(
                fmt::format("{} is the only related problem, and it takes two to tell which aspect an "
                            "assignment belongs to.",
                            m_result.related.front()));
        }
        complete_aspects();
        collect_claims();
        collect_commonest();
        std::stable_sort(m_candidates.begin(), m_candidates.end(),
                         [](const Entry& a, const Entry& b) { return sort_key(a) < sort_key(b); });
        choose_values();
        if (space != nullptr) {
            restrict_to(*space);
        }
        return std::move(m_result);
    }

private:
    using Entry = GeneratedKnowledge::Entry;

    /// Lower is better.
    static std::tuple<int, bool, int, std::ptrdiff_t> sort_key(const Entry& entry)
    {
        return {entry.class_number(), !entry.source, entry.claim.assignment.rank, -std::ssize(entry.claim.agreeing)};
    }

    static std::string origin_of(const Entry& entry)
    {
        return entry.source && !entry.source->empty() ? describe_aspects(*entry.source) : "the family";
    }

    void complete_aspects()
    {
        for (const auto& [name, value] : m_attribution.profiles.front().aspects) {
            m_result.aspects.emplace(name, k_unknown_aspect);
        }
        for (auto& [name, value] : m_result.aspects) {
            const std::vector<std::string> seen = values_seen_of(name, m_attribution);
            if (seen.size() == 1 && seen.front() != value && value == k_unknown_aspect) {
                value = seen.front();
                m_result.gaps.push_back(fmt::format(
                    "The problem gives no {}, so it is taken to be the related problems': {}.", name, value));
            }
            m_known_aspects[name] = value;
            if (seen.size() == 1 && seen.front() != value && seen.front() == k_unknown_aspect) {
                m_known_aspects[name] = k_unknown_aspect;
                m_result.gaps.push_back(
                    fmt::format("The related problems give no {}, so it is taken to be the same.", name));
            } else {
                note_gap(name, value, seen);
            }
        }
    }

    void note_gap(const std::string& name, const std::string& value, const std::vector<std::string>& seen)
    {
        const AspectKnowledge* known = m_attribution.find({{name, value}});
        const std::string others = seen.empty() ? "none gives a " + name : "they have " + support::join(seen, ", ");
        if (known == nullptr && value == k_unknown_aspect) {
            m_result.gaps.push_back(
                fmt::format("The problem gives no {}, in which its related problems differ: {}.", name, others));
        } else if (known == nullptr) {
            m_result.unseen.emplace(name, value);
            m_result.gaps.push_back(
                fmt::format("The aspect {}={} was never seen in a related problem ({}), so nothing is known "
                            "of what it needs.",
                            name, value, others));
        } else if (known->pairs == 0 && seen.size() > 1) {
            m_result.gaps.push_back(
                fmt::format("What {}={} needs cannot be told apart: no two related problems differ in just "
                            "that aspect, or share just that.",
                            name, value));
        }
    }

    bool applies(const Aspects& aspects) const
    {
        return std::includes(m_known_aspects.begin(), m_known_aspects.end(), aspects.begin(), aspects.end());
    }

    void collect_claims()
    {
        for (const AspectKnowledge& known : m_attribution.aspects) {
            for (const Claim& claim : applies(known.aspects) ? known.claims : std::vector<Claim>()) {
                m_candidates.push_back({claim, known.aspects});
            }
        }
    }

    /// Whether it belongs to a value of an aspect for which the problem has another value that is known.
    bool belongs_to_other_value(const RankedAssignment& assignment) const
    {
        const auto is_replaced = [&](const auto& aspect) {
            const std::string& own = m_known_aspects.at(aspect.first);
            return own != aspect.second && m_attribution.find({{aspect.first, own}}) != nullptr;
        };
        const auto is_it = [&](const Claim& claim) {
            return claim.assignment.name == assignment.name && claim.assignment.value == assignment.value;
        };
        return std::any_of(m_attribution.aspects.begin(), m_attribution.aspects.end(), [&](const auto& known) {
            return std::any_of(known.aspects.begin(), known.aspects.end(), is_replaced) &&
                   std::any_of(known.claims.begin(), known.claims.end(), is_it);
        });
    }

    /// For a parameter that no aspect decides, the value that is best in most related problems is a doubtful guess.
    void collect_commonest()
    {
        std::set<std::string> covered;
        for (const Entry& candidate : m_candidates) {
            covered.insert(candidate.claim.assignment.name);
        }
        std::map<std::string, std::vector<Claim>> claims_by_name;
        for (const Profile& profile : m_attribution.profiles) {
            for (const RankedAssignment& own : profile.ranking) {
                if (own.rank <= k_last_relevant_rank && !covered.contains(own.name) && !belongs_to_other_value(own)) {
                    claims_by_name[own.name].push_back(weigh_claim(own, {}, m_attribution));
                }
            }
        }
        for (auto& [name, claims] : claims_by_name) {
            std::stable_sort(claims.begin(), claims.end(), [](const Claim& a, const Claim& b) {
                return std::pair(b.agreeing.size(), a.assignment.rank) <
                       std::pair(a.agreeing.size(), b.assignment.rank);
            });
            Claim& first = claims.front();
            const bool is_tied = std::any_of(claims.begin(), claims.end(), [&](const Claim& other) {
                return other.agreeing.size() == first.agreeing.size() &&
                       other.assignment.value != first.assignment.value;
            });
            if (!is_tied && first.agreeing.size() >= std::min<std::size_t>(2, first.able)) {
                first.certainty = Certainty::doubtful;
                m_candidates.push_back({std::move(first)});
            }
        }
    }

    void choose_values()
    {
        std::map<std::string, const Entry*> firsts;
        for (const Entry& candidate : m_candidates) {
            const RankedAssignment& own = candidate.claim.assignment;
            const Entry& first = *firsts.try_emplace(own.name, &candidate).first->second;
            const auto conflicting = std::find_if(m_candidates.begin(), m_candidates.end(), [&](const Entry& other) {
                const RankedAssignment& theirs = other.claim.assignment;
                return theirs.name == own.name && theirs.value != own.value && sort_key(other) <= sort_key(candidate);
            });
            if (&first == &candidate && conflicting == m_candidates.end()) {
                m_result.entries.push_back(candidate);
            } else if (&first == &candidate || first.claim.assignment.value != own.value) {
                m_result.omitted.push_back(
                    {{own.name, {own.value}},
                     fmt::format("it belongs to {}, but {} calls for {}", origin_of(candidate), origin_of(*conflicting),
                                 conflicting->claim.assignment.value.str())});
            }
        }
    }

    void restrict_to(const problems::Space& space)
    {
        problems::ConsistentValues sifted = problems::keep_consistent(space, m_result.values());
        std::erase_if(m_result.entries,
                      [&](const Entry& entry) { return !sifted.kept.has(entry.claim.assignment.name); });
        std::move(sifted.omitted.begin(), sifted.omitted.end(), std::back_inserter(m_result.omitted));
    }

    const Attribution& m_attribution;
    GeneratedKnowledge m_result;
    Aspects m_known_aspects; ///< The problem's aspects as the attribution knows them.
    std::vector<Entry> m_candidates;
};

} // namespace

int GeneratedKnowledge::Entry::class_number() const
{
    return claim.certainty == Certainty::doubtful ? k_doubtful_class : claim.assignment.rank;
}

problems::Assignment GeneratedKnowledge::values(int classes) const
{
    problems::Assignment chosen;
    for (const Entry& entry : entries) {
        if (entry.class_number() <= classes) {
            chosen.set(entry.claim.assignment.name, entry.claim.assignment.value);
        }
    }
    return chosen;
}

GeneratedKnowledge generate_knowledge(const Attribution& attribution, Aspects aspects, const problems::Space* space)
{
    return KnowledgeGenerator(attribution, std::move(aspects)).generate(space);
}

} // namespace lamarck::knowledge
