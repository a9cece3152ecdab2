#include "search/executors/ask_tell_executor.hpp"

#include "search/executors/reported_outcome.hpp"
#include "search/policies/reported_cutoff.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/formats/json_parts.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <array>
#include <cerrno>
#include <limits>

#include <fmt/core.h>

namespace lamarck::search {
using support::in_quotes;
using support::Json;
using support::JsonField;
namespace {

const std::string k_source = "standard input";

} // namespace

void AskTellExecutor::serve(Study& study, const problems::Problem& problem)
{
    study.count_jobs_from(m_last_job_id);
    m_study = &study;
    m_problem = &problem;
}

void AskTellExecutor::submit(const Job& job)
{
    const problems::Space& space = m_problem->space;
    Json message = Json::object({{"id", job.id}, {"config", space.searched(job.configuration).json()}});
    if (!space.derived().empty() || !space.fixed().empty()) {
        message.set("options", space.options(job.configuration).json());
    }
    if (const auto cutoff = reported_cutoff(*m_study, *m_problem, job)) {
        message.set("cutoff", *cutoff);
    }
    m_last_job_id = job.id;
    say(message);
}

std::optional<JobResult> AskTellExecutor::wait(double seconds)
{
    while (!is_closed()) {
        const std::size_t end = m_buffer.find('\n');
        if (std::min(end, m_buffer.size()) > k_max_tell_bytes) {
            throw support::InputError(fmt::format("{}:{}: the line is longer than the limit of {}; end each answer "
                                                  "with a line feed",
                                                  k_source, m_lines + 1, support::format_bytes(k_max_tell_bytes)));
        }
        if (end == std::string::npos && !m_has_ended) {
            if (!read_more(seconds)) {
                break;
            }
            continue;
        }
        const std::string line = support::to_valid_utf8(support::with_plain_line_ends(m_buffer.substr(0, end)));
        m_buffer.erase(0, end == std::string::npos ? end : end + 1);
        ++m_lines;
        if (!support::trim(line).empty()) {
            return read_answer(support::trim(line));
        }
    }
    return std::nullopt;
}

void AskTellExecutor::conclude(const problems::Space& space, const std::optional<results::Trial>& winner,
                               const std::optional<results::Trial>& stored)
{
    const auto config_of = [&](const std::optional<results::Trial>& trial) {
        const auto configuration = trial ? space.match(trial->asked).configuration : std::nullopt;
        return configuration ? space.searched(*configuration).json() : Json();
    };
    Json message = Json::object({{"best", config_of(winner)}});
    if (stored && (!winner || stored->key != winner->key)) {
        message.set("best_stored", config_of(stored));
    }
    say(message);
}

void AskTellExecutor::say(const Json& message) const
{
    // A caller that has stopped listening may still have answers under way, and its input ends when it does.
    if (!support::write_all(m_output, message.dump() + "\n") && errno != EPIPE) {
        support::throw_system_failure("cannot write the output");
    }
}

bool AskTellExecutor::read_more(double seconds)
{
    if (support::wait_readable(std::array{m_input, m_interrupt.descriptor()}, seconds) != 0) {
        return false;
    }
    std::array<char, 4096> block{};
    const std::size_t size = support::read_some(m_input, block).value_or(0);
    m_buffer.append(block.data(), size);
    m_has_ended = size == 0;
    return true;
}

JobResult AskTellExecutor::read_answer(std::string_view line)
{
    try {
        const Json json = support::JsonPiece{line, m_lines}.parse(k_source);
        const JsonField root(json);
        root.allow_only({"id", "metrics", "status", "message", "repairs", "config", "options", "seconds", "cutoff"});
        const JobId job_id = read_job_id(root.at("id"));
        return {job_id,
                reported_outcome(root, *m_problem, m_study->pending(job_id)->configuration, m_study->search().plan)};
    } catch (const support::InputError& error) {
        throw support::InputError(fmt::format("{}\n  line {} was {}\n  The answers before it are stored.", error.what(),
                                              m_lines, in_quotes(line)));
    }
}

JobId AskTellExecutor::read_job_id(const JsonField& id) const
{
    const auto job_id = static_cast<JobId>(id.integer(0, std::numeric_limits<std::int64_t>::max()));
    if (m_study->pending(job_id) == nullptr) {
        std::vector<std::string> open;
        for (const JobId number : m_study->pending_ids()) {
            open.push_back(std::to_string(number));
        }
        id.refuse(
            fmt::format("{} is out of turn: it {}; answer id {}", job_id,
                        job_id >= 1 && job_id <= m_study->last_job_id() ? "was answered before" : "has not been asked",
                        support::join(open, " or ")));
    }
    return job_id;
}

} // namespace lamarck::search
