#include "tools/fortran/sources.hpp"

#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/fortran/inventory.hpp"
#include "tools/fortran/rewrites/proposal.hpp"
#include "tools/fortran/symbols/resolution.hpp"
#include "tools/fortran/syntax/reader.hpp"

#include <algorithm>
#include <iterator>

namespace lamarck::tools::fortran {

namespace {

/// The interchanges that repair what the permutations would put out of order.
std::vector<Proposal> follow_ups(SideEffects& side_effects, const ArrayAccesses& array_accesses,
                                 const std::vector<Proposal>& others)
{
    Layouts layouts;
    std::map<const Symbol*, std::string> permutations;
    std::set<Index> taken;
    for (const Proposal& other : others) {
        taken.insert(other.loop);
        for (const auto& [array, order] : other.illegal ? Layouts() : other.layouts) {
            layouts[array] = order;
            permutations[array] = other.rewrite.name;
        }
    }
    std::vector<Proposal> found =
        layouts.empty() ? std::vector<Proposal>() : propose_interchanges(side_effects, array_accesses, layouts);
    std::erase_if(found, [&](const Proposal& proposal) { return taken.contains(proposal.loop); });
    for (Proposal& proposal : found) {
        std::set<std::string> names;
        for (const ArrayAccess& array_access : array_accesses.in(proposal.loop)) {
            if (const auto permutation = permutations.find(array_access.access.symbol);
                permutation != permutations.end()) {
                names.insert(permutation->second);
            }
        }
        proposal.rewrite.follows.assign(names.begin(), names.end());
    }
    return found;
}

} // namespace

struct Sources::State {
    Program program;
    Inventory inventory;
    std::vector<Proposal> proposals;
    std::vector<Rewrite> rewrites;
    std::map<std::string, std::size_t> positions;

    void add(std::vector<Proposal> more)
    {
        for (Proposal& proposal : more) {
            Rewrite& rewrite = proposal.rewrite;
            std::ranges::replace(rewrite.name, '$', '_');
            const std::string stem = rewrite.name;
            for (int copy = 2; !positions.emplace(rewrite.name, proposals.size()).second; ++copy) {
                rewrite.name = stem + "_" + std::to_string(copy);
            }
            if (const auto& illegal = proposal.illegal) {
                const Place place = program.place(illegal->statement, illegal->statement);
                rewrite.refusal = Refusal{place.file, place.first_line, illegal->reason};
            }
            rewrites.push_back(rewrite);
            proposals.push_back(std::move(proposal));
        }
    }
};

std::string Refusal::text() const
{
    return file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + reason;
}

Sources::Sources(std::vector<SourceText> files) : m_state(std::make_unique<State>())
{
    Program& program = m_state->program;
    program.files = std::move(files);
    read_files(program);
    Names names(program);
    resolve(program, names);
    SideEffects side_effects(program);
    const ArrayAccesses array_accesses(side_effects);
    m_state->inventory = inventory_of(side_effects, array_accesses);
    m_state->add(propose_interchanges(side_effects, array_accesses, {}));
    m_state->add(propose_permutations(side_effects, array_accesses, m_state->proposals));
    m_state->add(follow_ups(side_effects, array_accesses, m_state->proposals));
    m_state->add(propose_nonblocking(side_effects, names));
    m_state->add(propose_implied_dos(side_effects));
}

Sources::Sources(Sources&& other) noexcept = default;
Sources& Sources::operator=(Sources&& other) noexcept = default;
Sources::~Sources() = default;

const std::vector<Refusal>& Sources::unreadable() const
{
    return m_state->program.unreadable;
}

const std::vector<Routine>& Sources::routines() const
{
    return m_state->inventory.routines;
}

const std::vector<Loop>& Sources::loops() const
{
    return m_state->inventory.loops;
}

const std::vector<Rewrite>& Sources::rewrites() const
{
    return m_state->rewrites;
}

std::vector<SourceText> Sources::rewritten(const std::vector<std::string>& names) const
{
    std::set<std::size_t> chosen;
    for (const std::string& name : names) {
        const auto position = m_state->positions.find(name);
        if (position == m_state->positions.end()) {
            throw support::InputError("the sources offer no rewrite " + support::in_quotes(name) +
                                      "; have they changed?");
        }
        if (const auto& refusal = m_state->rewrites[position->second].refusal) {
            throw support::InputError("the rewrite '" + name + "' is declined: " + refusal->text());
        }
        chosen.insert(position->second);
    }
    std::map<std::size_t, std::vector<const Edit*>> by_file;
    for (const std::size_t position : chosen) {
        for (const Edit& edit : m_state->proposals[position].edits) {
            by_file[edit.file].push_back(&edit);
        }
    }
    std::vector<SourceText> files;
    files.reserve(by_file.size());
    for (auto& [file, edits] : by_file) {
        const SourceText& source = m_state->program.files[file];
        files.push_back({source.name, edited(source.bytes, std::move(edits))});
    }
    return files;
}

} // namespace lamarck::tools::fortran
