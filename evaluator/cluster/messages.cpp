#include "evaluator/cluster/messages.hpp"

#include "evaluator/process/serialization.hpp"
#include "support/descriptor.hpp"
#include "support/formats/json_field.hpp"

#include <array>

#include <boost/algorithm/hex.hpp>

namespace cereal {

/// cereal's own would call emplace(), which Clang refuses for a nested struct with default values.
template <typename Archive, typename Nested>
requires std::same_as<Nested, lamarck::evaluator::RunPlan::Cut> ||
    std::same_as<Nested, lamarck::problems::Outcome::Observation>
void load(Archive& archive, std::optional<Nested>& it)
{
    bool is_empty = false;
    archive(is_empty);
    if (!is_empty) {
        archive(it.emplace(Nested()));
    }
}

void serialize(auto& archive, lamarck::evaluator::Node& it)
{
    archive(it.name, it.cpus);
}

void serialize(auto& archive, lamarck::evaluator::Machine& it)
{
    archive(it.host, it.cpu, it.system, it.cpus, it.memory, it.toolchain);
}

void serialize(auto& archive, lamarck::evaluator::RunPlan::Cut& it)
{
    archive(it.seconds, it.best_seconds, it.best_time);
}

void serialize(auto& archive, lamarck::evaluator::RunPlan& it)
{
    archive(it.warmups, it.fewest_runs, it.most_runs, it.cost_to_beat, it.noise, it.cold_penalty, it.cut, it.reference,
            it.is_observed, it.used_names, it.build_scope, it.allows_quick_build, it.units, it.is_paused, it.is_retry);
}

void serialize(auto& archive, lamarck::problems::Outcome::Observation& it)
{
    archive(it.seconds, it.inputs, it.names, it.kept_state, it.checkpoint);
}

void serialize(auto& archive, lamarck::problems::OutputDifference& it)
{
    archive(it.description, it.regex, it.file, it.relative);
}

void serialize(auto& archive, lamarck::problems::Outcome& it)
{
    archive(it.status, it.samples, it.stage, it.message, it.log, it.identity, it.is_duplicate, it.seconds, it.warmups,
            it.run_seconds, it.output, it.inputs, it.observation, it.differences, it.units, it.was_disturbed,
            it.rebuild_seconds);
}

void serialize(auto& archive, lamarck::evaluator::message::Init& it)
{
    archive(it.definition, it.problem_file, it.work_probe, it.inputs, it.share, it.shares, it.jobs, it.cache_folder,
            it.cache_bytes, it.dependency_digests, it.tools, it.mpi_type);
}

void serialize(auto& archive, lamarck::evaluator::message::Evaluate& it)
{
    archive(it.configuration.genes, it.folder, it.is_repeat, it.run_plan, it.needs_preflight);
}

void serialize(auto& archive, lamarck::evaluator::message::Watch& it)
{
    archive(it.mark, it.memory);
}

void serialize(auto& archive, lamarck::evaluator::message::Reply& it)
{
    archive(it.is_yes, it.nodes);
}

void serialize(auto& archive, lamarck::evaluator::message::Ready& it)
{
    archive(it.machine);
}

void serialize(auto& archive, lamarck::evaluator::message::Claim& it)
{
    archive(it.identity);
}

void serialize(auto& archive, lamarck::evaluator::message::Enter& it)
{
    archive(it.is_exclusive, it.nodes, it.watch);
}

void serialize(auto& archive, lamarck::evaluator::message::Leave& it)
{
    archive(it.end);
}

void serialize(auto& archive, lamarck::evaluator::message::Done& it)
{
    archive(it.outcome, it.repairs);
}

void serialize(auto& archive, lamarck::evaluator::message::Error& it)
{
    archive(it.is_input_error, it.text);
}

} // namespace cereal

namespace lamarck::evaluator::message {
namespace {

constexpr std::string_view k_line_start = "lamarck:";

} // namespace

Done Done::of(problems::Outcome outcome)
{
    std::string repairs = outcome.repairs.json().dump();
    return {std::move(outcome), std::move(repairs)};
}

problems::Outcome Done::restored() const
{
    problems::Outcome whole = outcome;
    whole.repairs = problems::Assignment::from_json(support::JsonField(support::parse_json(repairs, "the repairs")));
    return whole;
}

std::string encode(const Message& message)
{
    return std::string(k_line_start) + boost::algorithm::hex(to_bytes(message)) + '\n';
}

bool Decoder::fill(int descriptor)
{
    std::array<char, 65536> block{};
    const std::size_t size = support::read_some(descriptor, block).value_or(0);
    m_pending.append(block.data(), size);
    return size > 0;
}

std::optional<Message> Decoder::next()
{
    for (std::size_t end = 0; (end = m_pending.find('\n', m_searched)) != std::string::npos;) {
        const std::string line = m_pending.substr(0, end);
        m_pending.erase(0, end + 1);
        m_searched = 0;
        try {
            if (const std::size_t start = line.rfind(k_line_start); start != std::string::npos) {
                return from_bytes<Message>(boost::algorithm::unhex(line.substr(start + k_line_start.size())));
            }
        } catch (const std::exception&) {
            // It was cut off by the end of its step, which shows next.
            continue;
        }
    }
    m_searched = m_pending.size();
    return std::nullopt;
}

} // namespace lamarck::evaluator::message
