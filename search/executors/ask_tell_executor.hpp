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
    /// The first three arguments must outlive it. `input` and `output` are descriptors.
    AskTellExecutor(const Study& study, const problems::Problem& problem, const support::Flag& interrupt, int input,
                    int output)
        : m_study(study), m_problem(problem), m_interrupt(interrupt), m_input(input), m_output(output)
    {
    }

    void submit(const Job& job) override;

    /// Throws InputError that names a malformed or out-of-turn line.
    std::optional<JobResult> wait(double seconds) override;

    bool is_closed() const override { return m_has_ended && m_buffer.empty(); }

    /// The last line: the best configuration, or null; and the best of all stored, where that is another.
    void conclude(const std::optional<results::Trial>& winner, const std::optional<results::Trial>& stored);

private:
    void say(const support::Json& message) const;
    bool read_more(double seconds);
    JobResult read_answer(std::string_view line);
    JobId read_job_id(const support::JsonField& id) const;

    const Study& m_study;
    const problems::Problem& m_problem;
    const support::Flag& m_interrupt;
    int m_input;
    int m_output;
    std::string m_buffer;
    std::size_t m_lines = 0;
    bool m_has_ended = false;
};

} // namespace lamarck::search
