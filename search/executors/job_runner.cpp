#include "search/executors/job_runner.hpp"

namespace lamarck::search {
using results::Purpose;

void JobRunner::submit(Job job)
{
    job.run_plan = m_policy.plan_for(job);
    m_executor.submit(job);
}

JobResult JobRunner::await()
{
    constexpr double k_longest_wait_seconds = 60;
    while (!m_interrupt.is_raised() && !m_executor.is_closed()) {
        if (auto result = m_executor.wait(k_longest_wait_seconds)) {
            return std::move(*result);
        }
    }
    throw Stopped(results::StopReason::interrupted);
}

problems::Outcome JobRunner::run_once(const problems::Configuration& configuration, const std::string& node)
{
    Job job{++m_last_job_id, configuration, Purpose::drift, {}, node};
    job.run_plan = m_policy.plan_for(job);
    job.run_plan.allows_quick_build = false;
    m_executor.submit(job);
    problems::Outcome outcome = await().outcome;
    m_policy.learn(configuration, job.purpose, outcome);
    m_executor.release({job});
    return outcome;
}

JobRunner::Identities JobRunner::identify(const std::vector<problems::Configuration>& configurations, std::size_t jobs)
{
    Identities identities(configurations.size());
    const JobId first = m_last_job_id + 1;
    for (std::size_t next = 0, done = 0; done < configurations.size(); ++done) {
        for (; next < configurations.size() && next - done < jobs; ++next) {
            submit({++m_last_job_id, configurations[next], Purpose::identification});
        }
        const JobResult result = await();
        m_executor.release({{result.id, {}, Purpose::identification}});
        identities[result.id - first] = result.outcome.is_ok() ? result.outcome.identity : std::nullopt;
    }
    return identities;
}

} // namespace lamarck::search
