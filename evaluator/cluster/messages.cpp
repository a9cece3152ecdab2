#include "evaluator/cluster/messages.hpp"

#include "evaluator/process/layouts.hpp"
#include "support/descriptor.hpp"
#include "support/formats/json_field.hpp"

#include <array>

namespace lamarck::evaluator {

template <>
struct archive::Layout<Node> {
    static auto of(auto& it) { return std::tie(it.name, it.cpus); }
};

template <>
struct archive::Layout<Machine> {
    static auto of(auto& it) { return std::tie(it.host, it.cpu, it.system, it.cpus, it.memory, it.toolchain); }
};

template <>
struct archive::Layout<RunPlan::Cut> {
    static auto of(auto& it) { return std::tie(it.seconds, it.best_seconds, it.best_time); }
};

template <>
struct archive::Layout<RunPlan> {
    static auto of(auto& it)
    {
        return std::tie(it.warmups, it.fewest_runs, it.most_runs, it.cost_to_beat, it.noise, it.cold_penalty, it.cut,
                        it.reference, it.is_observed, it.used_names, it.build_scope, it.units, it.is_paused,
                        it.is_retry);
    }
};

template <>
struct archive::Layout<problems::Outcome::Observation> {
    static auto of(auto& it) { return std::tie(it.seconds, it.inputs, it.names, it.kept_state, it.checkpoint); }
};

template <>
struct archive::Layout<problems::OutputDifference> {
    static auto of(auto& it) { return std::tie(it.description, it.regex, it.file, it.relative); }
};

template <>
struct archive::Layout<problems::Outcome> {
    static auto of(auto& it)
    {
        return std::tie(it.status, it.samples, it.stage, it.message, it.log, it.identity, it.is_duplicate, it.seconds,
                        it.warmups, it.run_seconds, it.output, it.inputs, it.observation, it.differences, it.units,
                        it.was_disturbed);
    }
};

template <>
struct archive::Layout<message::Init> {
    static auto of(auto& it)
    {
        return std::tie(it.definition, it.problem_file, it.work_probe, it.inputs, it.share, it.shares, it.jobs,
                        it.cache_folder, it.cache_bytes, it.dependency_digests, it.tools, it.mpi_type);
    }
};

template <>
struct archive::Layout<message::Evaluate> {
    static auto of(auto& it)
    {
        return std::tie(it.configuration.genes, it.folder, it.is_repeat, it.run_plan, it.needs_preflight);
    }
};

template <>
struct archive::Layout<message::Watch> {
    static auto of(auto& it) { return std::tie(it.mark, it.memory); }
};

template <>
struct archive::Layout<message::Reply> {
    static auto of(auto& it) { return std::tie(it.is_yes, it.nodes); }
};

template <>
struct archive::Layout<message::Ready> {
    static auto of(auto& it) { return std::tie(it.machine); }
};

template <>
struct archive::Layout<message::Claim> {
    static auto of(auto& it) { return std::tie(it.identity); }
};

template <>
struct archive::Layout<message::Enter> {
    static auto of(auto& it) { return std::tie(it.is_exclusive, it.nodes, it.watch); }
};

template <>
struct archive::Layout<message::Leave> {
    static auto of(auto& it) { return std::tie(it.end); }
};

template <>
struct archive::Layout<message::Done> {
    static auto of(auto& it) { return std::tie(it.outcome, it.repairs); }
};

template <>
struct archive::Layout<message::Error> {
    static auto of(auto& it) { return std::tie(it.is_input_error, it.text); }
};

namespace message {
namespace {

constexpr std::string_view k_line_start = "lamarck:";
constexpr std::string_view k_nibbles = "abcdefghijklmnop";

template <std::size_t Index = 0>
Message unpack_alternative(std::size_t index, archive::Unpacker& unpacker)
{
    if constexpr (Index < std::variant_size_v<Message>) {
        return index == Index ? Message(unpacker.next<std::variant_alternative_t<Index, Message>>())
                              : unpack_alternative<Index + 1>(index, unpacker);
    } else {
        throw std::out_of_range("no such message");
    }
}

Message decode_line(std::string_view letters)
{
    std::string bytes;
    for (std::size_t i = 0; i + 1 < letters.size(); i += 2) {
        bytes += static_cast<char>((letters[i] - 'a') * 16 + (letters[i + 1] - 'a'));
    }
    archive::Unpacker unpacker(bytes);
    return unpack_alternative(unpacker.next<std::size_t>(), unpacker);
}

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
    archive::Packer packer;
    packer.put(message.index());
    std::visit([&](const auto& content) { packer.put(content); }, message);
    std::string line(k_line_start);
    for (const char byte : packer.bytes) {
        line += k_nibbles[static_cast<unsigned char>(byte) / 16];
        line += k_nibbles[static_cast<unsigned char>(byte) % 16];
    }
    return line + '\n';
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
                return decode_line(std::string_view(line).substr(start + k_line_start.size()));
            }
        } catch (const std::out_of_range&) {
            // It was cut off by the end of its step, which shows next.
            continue;
        }
    }
    m_searched = m_pending.size();
    return std::nullopt;
}

} // namespace message
} // namespace lamarck::evaluator
