#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/anomalies/traces/formats.hpp"
#include "tools/anomalies/traces/states.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

namespace lamarck::tools::anomalies::traces {
using support::in_quotes;
using support::InputError;
namespace {

constexpr std::size_t k_most_paje_fields = 1000;

enum class PajeAction : std::uint8_t { none, define_type, define_value, create, destroy, set, push, pop, reset };

/// The fields that are read, in the order of k_paje_fields.
enum PajeField : std::uint8_t { f_time, f_container, f_type, f_value, f_name, f_alias, f_job };
constexpr std::array<std::string_view, 7> k_paje_fields{"Time", "Container", "Type", "Value", "Name", "Alias", "JobId"};

struct PajeEventKind {
    std::string_view name;
    PajeAction action;
    std::vector<PajeField> needs;
};

const std::vector<PajeEventKind> k_paje_events{
    {"PajeDefineStateType", PajeAction::define_type, {f_name}},
    {"PajeDefineEntityValue", PajeAction::define_value, {f_type, f_name}},
    {"PajeCreateContainer", PajeAction::create, {f_time, f_container, f_name}},
    {"PajeDestroyContainer", PajeAction::destroy, {f_time, f_name}},
    {"PajeSetState", PajeAction::set, {f_time, f_container, f_type, f_value}},
    {"PajePushState", PajeAction::push, {f_time, f_container, f_type, f_value}},
    {"PajePopState", PajeAction::pop, {f_time, f_container, f_type}},
    {"PajeResetState", PajeAction::reset, {f_time, f_container, f_type}}};

/// An %EventDef. Positions count the words of a line, so 0, which is the id, means that there is no such field.
struct PajeDefinition {
    std::string name;
    std::size_t words = 1;
    const PajeEventKind* kind = nullptr;
    std::array<std::size_t, k_paje_fields.size()> positions{};
    std::array<std::size_t, std::tuple_size_v<Work>> work{};
};

struct PajeValue {
    std::uint32_t type = 0;
    bool is_runtime = false;
};

struct PajeStateType {
    bool is_worker_state = false;
    ByName<PajeValue> values; ///< By alias and by name.
};

struct PajeContainer {
    std::uint32_t resource = 0;
    std::size_t first_line = 0;
    bool is_created = false;
    const PajeContainer* parent = nullptr;
    double destroyed = HUGE_VAL;
    std::map<const PajeStateType*, Timeline> timelines;
};

void split_paje_line(std::string_view line, std::vector<std::string_view>& words)
{
    words.clear();
    const char* const end = line.data() + line.size();
    for (const char* at = line.data(); words.size() <= k_most_paje_fields;) {
        at = std::find_if_not(at, end, [](char c) { return support::is_space(c); });
        if (at == end || *at == '#') {
            return;
        }
        const bool is_quoted = *at == '"';
        const char* const first = at + (is_quoted ? 1 : 0);
        at = is_quoted ? std::find(first, end, '"')
                       : std::find_if(first, end, [](char c) { return support::is_space(c); });
        if (is_quoted && at == end) {
            throw InputError(
                fmt::format("the quote before {} is never closed; add the closing quote", in_quotes({first, end})));
        }
        words.emplace_back(first, at);
        at += is_quoted ? 1 : 0;
    }
}

class PajeReader {
public:
    explicit PajeReader(TraceBuilder& builder) : m_builder(builder) {}

    void take(std::string_view line, std::size_t number)
    {
        m_line = number;
        const std::size_t first = line.find_first_not_of(" \t");
        const bool is_header = first != std::string_view::npos && line[first] == '%';
        split_paje_line(line.substr(is_header ? first + 1 : 0), m_words);
        if (!m_words.empty()) {
            is_header ? take_header() : take_event();
        }
    }

    void finish()
    {
        TaskFilter filter(m_builder);
        const Timeline::Take add = [&](const Task& task, StateRank rank) {
            if (filter.admits(task, rank)) {
                m_builder.add_between(task);
            }
        };
        std::size_t unfinished = 0;
        for (PajeContainer& one : m_containers) {
            Resource& resource = m_builder.trace().resources[one.resource];
            if (!one.is_created && !m_builder.trace().is_cut) {
                throw InputError(fmt::format("{}:{}: the container {} is never created; correct or remove the line",
                                             m_builder.trace().name, one.first_line, in_quotes(resource.name)));
            }
            // Parents come first, unless the file is out of order even there.
            one.destroyed = std::min(one.destroyed, one.parent != nullptr ? one.parent->destroyed : HUGE_VAL);
            for (auto& [type, timeline] : one.timelines) {
                resource.is_worker = resource.is_worker || type->is_worker_state;
                if (one.destroyed < HUGE_VAL) {
                    timeline.set(one.destroyed, nullptr);
                }
                unfinished += timeline.replay(one.resource, m_highest, add);
            }
        }
        m_builder.leave_out_unfinished(unfinished);
    }

private:
    void take_header()
    {
        const bool begins = m_words[0] == "EventDef";
        const bool ends = m_words[0] == "EndEventDef";
        if (begins == (m_open != nullptr) || m_words.size() != (begins ? 3 : ends ? 1 : 2)) {
            throw InputError(m_open == nullptr ? "expected %EventDef, an event's name and its id; correct the line"
                                               : "expected a field's name and type, or %EndEventDef; correct the line");
        }
        if (begins) {
            begin_definition(m_words[1], m_words[2]);
        } else if (ends) {
            end_definition();
        } else {
            add_field(m_words[0] == "EntityType" ? "Type" : m_words[0]);
        }
    }

    void begin_definition(std::string_view name, std::string_view id)
    {
        if (m_definitions.find(id) != nullptr) {
            throw InputError(fmt::format("the id {} is defined twice; give each event its own", in_quotes(id)));
        }
        m_open = &m_definitions.find_or(id, [&] { return PajeDefinition{std::string(name)}; });
        for (const PajeEventKind& kind : k_paje_events) {
            m_open->kind = kind.name == name ? &kind : m_open->kind;
        }
    }

    void add_field(std::string_view name)
    {
        const auto* known = std::find(k_paje_fields.begin(), k_paje_fields.end(), name);
        const PajeAction action = m_open->kind != nullptr ? m_open->kind->action : PajeAction::none;
        if (known != k_paje_fields.end()) {
            m_open->positions.at(known - k_paje_fields.begin()) = m_open->words;
        } else if (action == PajeAction::set || action == PajeAction::push) {
            if (const auto slot = m_builder.work_slot(name)) {
                m_open->work.at(*slot) = m_open->words;
            }
        }
        ++m_open->words;
    }

    void end_definition()
    {
        for (const PajeField need : m_open->kind != nullptr ? m_open->kind->needs : std::vector<PajeField>()) {
            if (m_open->positions.at(need) == 0) {
                throw InputError(
                    fmt::format("{} lacks the field {}; add it above", m_open->name, k_paje_fields.at(need)));
            }
        }
        m_open = nullptr;
    }

    void take_event()
    {
        m_event = m_definitions.find(m_words[0]);
        if (m_event == nullptr || m_open != nullptr) {
            throw InputError(
                fmt::format("no finished %EventDef has the id {}; correct or remove the line", in_quotes(m_words[0])));
        }
        if (m_words.size() != m_event->words) {
            throw InputError(fmt::format("{} with the id {} has {} fields, and this line has {}; correct or remove it",
                                         m_event->name, m_words[0], m_event->words - 1, m_words.size() - 1));
        }
        const double time = has(f_time) ? read_number(field(f_time), "time") : 0;
        const PajeAction action = m_event->kind != nullptr ? m_event->kind->action : PajeAction::none;
        if (action == PajeAction::define_type) {
            PajeStateType& type = m_state_types.emplace_back();
            type.is_worker_state = field(f_name) == k_worker_state;
            name_as(m_types, &type);
        } else if (action == PajeAction::define_value) {
            if (PajeStateType** type = m_types.find(field(f_type))) {
                name_as((*type)->values, value_named(field(f_name)));
            }
        } else if (action == PajeAction::create) {
            create_container();
        } else if (action == PajeAction::destroy) {
            container(field(f_name)).destroyed = time;
        } else if (action != PajeAction::none) {
            change_state(action, time);
        }
    }

    void create_container()
    {
        PajeContainer** parent = m_container_names.find(field(f_container));
        PajeContainer& one = container(field(has(f_alias) ? f_alias : f_name));
        one.is_created = true;
        one.parent = parent != nullptr ? *parent : nullptr;
        m_builder.trace().resources[one.resource].name = field(f_name);
        name_as(m_container_names, &one);
    }

    void change_state(PajeAction action, double time)
    {
        PajeStateType** found = m_types.find(field(f_type));
        if (found == nullptr) {
            throw InputError(fmt::format("the type of state {} is not defined above; correct or remove the line",
                                         in_quotes(field(f_type))));
        }
        PajeStateType& type = **found;
        PajeContainer& place = container(field(f_container));
        if (!type.is_worker_state && m_highest > StateRank::state) {
            return;
        }
        Timeline& timeline = place.timelines[&type];
        if (action == PajeAction::pop) {
            return timeline.pop(time);
        }
        const auto opening = action == PajeAction::reset ? std::nullopt : opening_in(type);
        const Timeline::Opening* task = opening ? &*opening : nullptr;
        action == PajeAction::push ? timeline.push(time, task) : timeline.set(time, task);
    }

    std::optional<Timeline::Opening> opening_in(PajeStateType& type)
    {
        const StateRank rank = !type.is_worker_state ? StateRank::state
                               : has(f_job)          ? StateRank::job
                                                     : StateRank::worker_state;
        m_highest = std::max(m_highest, rank);
        if (rank < m_highest) {
            return std::nullopt;
        }
        const PajeValue value = type.values.find_or(field(f_value), [&] { return value_named(field(f_value)); });
        if (value.is_runtime && rank != StateRank::job) {
            return std::nullopt;
        }
        Timeline::Opening opening{value.type, static_cast<std::uint32_t>(m_line), {}, rank};
        for (std::size_t slot = 0; slot < opening.work.size(); ++slot) {
            opening.work[slot] = m_event->work[slot] > 0 ? m_builder.read_work(m_words[m_event->work[slot]]) : 0;
        }
        return opening;
    }

    PajeValue value_named(std::string_view name) { return {m_builder.type(name), is_runtime_state(name)}; }

    /// In a file that is out of order, it may be used before it is created.
    PajeContainer& container(std::string_view name)
    {
        return *m_container_names.find_or(name, [&] {
            const bool is_root = name == "0" || name == "/";
            m_containers.push_back({m_builder.add_resource({std::string(name)}), m_line, is_root});
            return &m_containers.back();
        });
    }

    /// An alias takes precedence over an equal name.
    template <typename Value>
    void name_as(ByName<Value>& names, const Value& value)
    {
        names.find_or(field(f_name), [&] { return value; });
        if (has(f_alias)) {
            names.set(field(f_alias), value);
        }
    }

    bool has(PajeField which) const { return m_event->positions[which] > 0; }
    std::string_view field(PajeField which) const { return m_words[m_event->positions[which]]; }

    TraceBuilder& m_builder;
    ByName<PajeDefinition> m_definitions;
    PajeDefinition* m_open = nullptr;
    std::deque<PajeStateType> m_state_types;
    ByName<PajeStateType*> m_types;
    std::deque<PajeContainer> m_containers;
    ByName<PajeContainer*> m_container_names;
    StateRank m_highest = StateRank::state;

    std::size_t m_line = 0;
    std::vector<std::string_view> m_words;
    const PajeDefinition* m_event = nullptr;
};

} // namespace

void read_paje(support::LineStream& lines, TraceBuilder& builder)
{
    PajeReader reader(builder);
    builder.each_line(lines, [&](std::string_view line) { reader.take(line, lines.number()); });
    reader.finish();
}

} // namespace lamarck::tools::anomalies::traces
