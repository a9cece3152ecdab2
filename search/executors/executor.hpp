#pragma once

#include "search/job.hpp"

namespace lamarck::search {

/// Whoever evaluates for a search: child processes, a table, or the caller of `ask-tell`.
class Executor {
public:
    /// How far the baseline has given what runs are compared with.
    enum class Reference : std::uint8_t { settled, missing, failed };

    virtual ~Executor() = default;

    /// While it is missing, only one job may be pending.
    virtual Reference reference() const { return Reference::settled; }

    /// Never more are pending than the plan has jobs.
    virtual void submit(const Job& job) = 0;

    /// The next result, in any order. Nothing if `seconds` pass first, the search is interrupted, or none can come.
    /// Throws what keeps the search from going on.
    virtual std::optional<JobResult> wait(double seconds) = 0;

    /// No more results will come.
    virtual bool is_closed() const { return false; }

    /// Abandons what is running. wait() still gives the results that were complete, and new jobs may follow.
    virtual void stop() {}

    /// What the user should know, since the last call.
    virtual std::vector<std::string> take_notes() { return {}; }

    /// The result is stored, so what it left behind can go.
    virtual void release(const StoredResult& /*stored*/) {}
};

} // namespace lamarck::search
