#include "tools/fortran/messages/waits.hpp"

#include "support/text.hpp"
#include "tools/fortran/dataflow/flow.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace lamarck::tools::fortran {

namespace {

/// Bounds the work on a routine with very many calls.
constexpr std::size_t k_longest_overlap = 1000;

/// Threads would share the requests.
void check_threads(const Program& program, Index call)
{
    for (Index outer = call; outer != k_nowhere; outer = program[outer].parent) {
        if (const Index directive = directive_before(program, outer); directive != k_nowhere) {
            throw IllegalRewrite{directive, "a directive governs the call"};
        }
    }
    std::vector<Index> regions;
    for (Index index = program[call].scope->routine->first; index < call; ++index) {
        if (program[index].keyword != "!") {
            continue;
        }
        std::vector<std::string> words = words_in(program[index].text);
        words.resize(4);
        const bool ends = words[1] == "end";
        if (support::is_among(words[ends ? 2 : 1], {"parallel", "task", "target", "teams"}) &&
            words[ends ? 3 : 2] != "do") {
            ends ? regions.resize(std::max<std::size_t>(regions.size(), 1) - 1) : regions.push_back(index);
        }
    }
    if (!regions.empty()) {
        throw IllegalRewrite{regions.back(), "the call is in a parallel region"};
    }
}

class WaitPlacer {
public:
    WaitPlacer(SideEffects& side_effects, const std::vector<Index>& calls)
        : m_side_effects(side_effects), m_program(side_effects.program())
    {
        for (const Index call : calls) {
            try {
                check_threads(m_program, call);
                std::vector<Message> messages = messages_of(side_effects, call);
                if (m_program[call].is_inline && !may_leave(m_program[call].parent, call)) {
                    throw IllegalRewrite{call, "the wait cannot leave this one-line 'if'"};
                }
                m_messages[call] = std::move(messages);
            } catch (const IllegalRewrite& illegal) {
                m_first_obstacle = m_first_obstacle ? m_first_obstacle : illegal;
            }
        }
    }

    std::vector<Wait> run()
    {
        std::vector<Wait> waits;
        for (const auto& [call, messages] : m_messages) {
            for (const Message& message : messages) {
                waits.push_back(place(message));
            }
        }
        std::erase_if(waits, [this](const Wait& wait) { return !m_overlapping.contains(wait.message.statement); });
        if (waits.empty()) {
            throw IllegalRewrite(*m_first_obstacle);
        }
        return waits;
    }

private:
    bool may_leave(Index construct, Index call) const
    {
        if (construct == k_nowhere || !support::is_among(m_program[construct].keyword, {"if", "select"})) {
            return false;
        }
        const Statement& first = m_program[construct];
        const Statement& last = m_program[first.end];
        return first.label.empty() && last.label.empty() && first.region == m_program[call].region &&
               last.region == first.region && first.file == m_program[call].file && last.file == first.file;
    }

    /// Why the message may not stay under way during a statement and all within it. Nothing if it may.
    std::optional<IllegalRewrite> obstacle_in(const Message& message, Index first)
    {
        const Index last = m_program[first].end;
        const Statement& next = m_program[last + 1];
        const bool shares_end = next.is(Statement::Kind::end) && next.span.begin == next.span.end;
        if ((!m_program[first].label.empty() && m_program[first].keyword != "format") || shares_end) {
            return IllegalRewrite{first, "this has a label"};
        }
        if (last > message.statement + k_longest_overlap || m_program[last].file != m_program[message.statement].file) {
            return IllegalRewrite{first, "this is too far away"};
        }
        for (Index index = first; index <= last; ++index) {
            const Statement& statement = m_program[index];
            const bool escapes = (statement.is(Statement::Kind::exit) || statement.is(Statement::Kind::cycle)) &&
                                 statement.target < first;
            if (escapes || may_jump(statement) || statement.is(Statement::Kind::leave)) {
                return IllegalRewrite{index, "this may jump past the wait"};
            }
            const auto other = m_messages.find(index);
            if (other == m_messages.end() && m_side_effects.of(index).obstacle) {
                return m_side_effects.of(index).obstacle;
            }
            const auto footprints = other != m_messages.end() ? footprints_of(m_side_effects, index, other->second)
                                                              : footprints_of(m_side_effects, index);
            if (auto illegal = conflict(m_program, message, footprints)) {
                return illegal;
            }
        }
        return std::nullopt;
    }

    Wait place(const Message& message)
    {
        const Statement& call = m_program[message.statement];
        Wait wait{message, call.is_inline ? message.statement + 1 : message.statement,
                  call.is_inline ? call.parent : k_nowhere};
        Index left = wait.choice;
        for (Index next = wait.after + 1;;) {
            const Statement& statement = m_program[next];
            const bool is_block_end = statement.is(Statement::Kind::end) || statement.is(Statement::Kind::branch);
            std::optional<IllegalRewrite> stop;
            if (next >= call.scope->routine->body_end ||
                (is_block_end && !may_leave(statement.parent, message.statement))) {
                stop = IllegalRewrite{next, "the routine or loop ends here"};
            } else if (is_block_end) {
                left = statement.parent;
                next = m_program[left].end + 1;
                continue;
            }
            if (stop = stop ? stop : obstacle_in(message, next); stop) {
                m_first_obstacle = m_first_obstacle.value_or(
                    IllegalRewrite{stop->statement, "each wait would follow its call at once, since " + stop->reason});
                return wait;
            }
            if (!statement.is(Statement::Kind::inert) && !statement.is(Statement::Kind::declaration)) {
                wait.after = statement.end;
                wait.choice = left;
                m_overlapping.insert(message.statement);
                for (auto other = m_messages.lower_bound(next); other != m_messages.upper_bound(statement.end);
                     ++other) {
                    m_overlapping.insert(other->first);
                }
            }
            next = statement.end + 1;
        }
    }

    SideEffects& m_side_effects;
    const Program& m_program;
    std::map<Index, std::vector<Message>> m_messages;
    std::set<Index> m_overlapping;
    std::optional<IllegalRewrite> m_first_obstacle;
};

} // namespace

std::vector<Wait> place_waits(SideEffects& side_effects, const std::vector<Index>& calls)
{
    return WaitPlacer(side_effects, calls).run();
}

} // namespace lamarck::tools::fortran
