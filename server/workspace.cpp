#include "server/workspace.hpp"

#include "problems/file/headings.hpp"
#include "results/opening.hpp"
#include "results/storage/lock.hpp"
#include "search/status/best_result.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace lamarck::server {

std::unique_ptr<results::Snapshot> Workspace::snapshot() const
{
    if (support::stamp_of(database).size <= 0) {
        return nullptr;
    }
    try {
        return std::make_unique<results::Snapshot>(database);
    } catch (const results::EmptyDatabase&) {
        return nullptr;
    }
}

std::vector<search::SearchOverview> Workspace::searches() const
{
    const std::lock_guard lock(m_mutex);
    const std::string file = std::filesystem::weakly_canonical(database);
    const std::array stamps{support::stamp_of(file), support::stamp_of(file + "-wal")};
    const bool is_written = results::WriteLock::holder(database).has_value();
    if (is_written || stamps != m_stamps) {
        m_stamps.reset();
        const auto now = snapshot();
        m_searches = now ? search::brief_overview(now->reader()) : std::vector<search::SearchOverview>();
        m_stamps = is_written ? std::nullopt : std::optional(stamps);
    }
    return m_searches;
}

std::map<results::RevisionKey, Workspace::RevisionState> Workspace::revision_states() const
{
    using Clock = std::chrono::steady_clock;
    const std::lock_guard lock(m_states_mutex);
    const Clock::time_point start = Clock::now();
    if (const auto now = start >= m_states_expiry ? snapshot() : nullptr) {
        const results::Reader& reader = now->reader();
        for (const results::Revision& revision : reader.revisions()) {
            const results::Selection selection = results::select_revision(reader, revision);
            problems::Units known = units;
            known.merge(problems::known_units(selection.problem, reader.printed_units(revision.key)));
            m_states[revision.key] = {search::find_changes(selection),
                                      problems::unit_of(selection.problem.goal.objective.formula, known)};
        }
        m_states_expiry = start + std::max<Clock::duration>(std::chrono::seconds(2), 20 * (Clock::now() - start));
    }
    return m_states;
}

std::string end_of_log(const std::filesystem::path& file, std::size_t bytes)
{
    const support::Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    // One more byte lets tail() see that the first line is cut.
    std::string text(bytes + 1, '\0');
    if (::lseek(input.get(), -static_cast<off_t>(text.size()), SEEK_END) < 0) {
        ::lseek(input.get(), 0, SEEK_SET);
    }
    text.resize(support::read_some(input.get(), text).value_or(0));
    return support::without_secrets(std::string(support::tail(text, bytes)));
}

} // namespace lamarck::server
