#pragma once

#include "problems/problem.hpp"
#include "search/executors/executor.hpp"
#include "search/study/study.hpp"
#include "support/flag.hpp"

namespace lamarck::search {

constexpr std::size_t k_max_tell_bytes = 1U << 20U;

/// The caller of `ask-tell`, spoken to in JSON lines.
class AskTellExecutor : public Executor {
public:
    /// `interrupt` must outlive it. `input` and `output` are descriptors.
    AskTellExecutor(const support::Flag& interrupt, int input, int output)
        : m_interrupt(interrupt), m_input(input), m_output(output)
    {
    }

    /// Takes the jobs of this study from now on. Both must live while they are pending.
    void serve(Study& study, const problems::Problem& problem);

    void submit(const Job& job) override;

    /// Throws InputError that names a malformed or out-of-turn line.
    std::optional<JobResult> wait(double seconds) override;

    bool is_closed() const override { return m_has_ended && m_buffer.empty(); }

    /// The last line: the best configuration, or null; and the best of all stored, where that is another.
    void conclude(const problems::Space& space, const std::optional<results::Trial>& winner,
                  const std::optional<results::Trial>& stored);

private:
    void say(const support::Json& message) const;
    bool read_more(double seconds);
    JobResult read_answer(std::string_view line);
    JobId read_job_id(const support::JsonField& id) const;

    const Study* m_study = nullptr;
    const problems::Problem* m_problem = nullptr;
    JobId m_last_job_id = 0;
    const support::Flag& m_interrupt;
    int m_input;
    int m_output;
    std::string m_buffer;
    std::size_t m_lines = 0;
    bool m_has_ended = false;
};

} // namespace lamarck::search
