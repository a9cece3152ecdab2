#pragma once

#include "results/records.hpp"

#include <mutex>
#include <unordered_map>

namespace lamarck::search {

/// Finds configurations that give the same program and the same run, so that only the first is built and run.
class Duplicates : public problems::KnownOutcomes {
public:
    bool claim(const support::Digest& identity) override
    {
        const std::lock_guard lock(m_mutex);
        return m_originals.try_emplace(identity).second;
    }

    /// The first trial to be stored with an identity stays its original.
    void note(const std::optional<support::Digest>& identity, results::TrialKey trial)
    {
        if (identity) {
            const std::lock_guard lock(m_mutex);
            std::optional<results::TrialKey>& original = m_originals[*identity];
            original = original.value_or(trial);
        }
    }

    /// Withdraws the claims of evaluations that were abandoned.
    void forget_unfinished()
    {
        const std::lock_guard lock(m_mutex);
        std::erase_if(m_originals, [](const auto& entry) { return !entry.second; });
    }

    /// Nothing while it is still being evaluated.
    std::optional<results::TrialKey> original(const support::Digest& identity)
    {
        const std::lock_guard lock(m_mutex);
        return m_originals[identity];
    }

private:
    std::mutex m_mutex;
    std::unordered_map<support::Digest, std::optional<results::TrialKey>, support::DigestHash> m_originals;
};

} // namespace lamarck::search
