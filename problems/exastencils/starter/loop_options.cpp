#include "problems/exastencils/starter/default_space.hpp"

#include "problems/exastencils/setup.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr const char* k_level = "poly_optLevel_fine";

void add_tiles(SpaceBuilder& builder)
{
    const std::string is_tiled = fmt::format("{} == 3", k_level);
    const std::string axes = builder.user().axes();
    builder.heading("Tile sizes; 0 is untiled.");
    for (const char axis : axes) {
        const std::vector<Value> sizes =
            axis == 'x' ? integers({0, 112, 240, 496, 1008}) : integers({0, 16, 48, 112, 240});
        const std::string key = fmt::format("poly_tileSize_{}", axis);
        if (axis != axes.back()) {
            builder.search(key, sizes, is_tiled);
        } else if (builder.search_flag("poly_tileOuterLoop", is_tiled)) {
            builder.search(key, sizes, "poly_tileOuterLoop");
        }
    }
}

/// In 3D, dead code elimination at level 3 can keep the generator busy without end. False if it cannot be avoided.
bool avoid_stall(SpaceBuilder& builder, bool is_level_free)
{
    const UserCase& user = builder.user();
    if (user.axes().size() < 3 || !user.is_on("poly_performDCE")) {
        return true;
    }
    if (!builder.are_free({"poly_performDCE"}, "polyhedral level 3")) {
        return false;
    }
    const std::string reason = "With it, generating 3D code at polyhedral level 3 can stall.";
    const bool is_own = user.value(k_level).integer() >= 3 || user.is_on("opt_loopBlocked");
    if (is_level_free) {
        builder.derive("poly_performDCE", fmt::format("{} and {} < 3", builder.term(k_over_dimensions), k_level),
                       reason);
    } else if (is_own) {
        builder.fix("poly_performDCE", Value(false), reason);
    }
    if (is_own) {
        builder.note("poly_performDCE is switched off in the baseline too. " + reason);
    }
    return true;
}

/// A generated smoother asks whether its fragment has neighbours, and polyhedral optimisation crashes on that.
void avoid_crash(SpaceBuilder& builder, const Decomposition& decomposition)
{
    const UserCase& user = builder.user();
    const auto& [ranks, fragments] = decomposition;
    const bool is_own =
        user.is_on(k_over_dimensions) && user.value(k_level).integer() > 0 && ranks.own * fragments.own > 1;
    if (!user.layers().generates_solver() || ranks.most * fragments.most == 1) {
        return;
    }
    if (is_own) {
        builder.note("polyhedral optimisation of a generated solver on several fragments can crash the generator; it "
                     "stays in the space, since your configuration has it");
        return;
    }
    builder.require(fmt::format("not {} or {} * {} == 1", k_level, ranks.term, fragments.term),
                    "On several fragments, polyhedral optimisation of the generated smoother crashes the generator.");
}

void add_polyhedral(SpaceBuilder& builder, const Decomposition& decomposition)
{
    const UserCase& user = builder.user();
    const bool is_switched = builder.is_defined(k_over_dimensions);
    if (!is_switched && !user.is_on(k_over_dimensions)) {
        builder.note(
            fmt::format("the poly_* keys are not searched: they have no effect without {}", k_over_dimensions));
        return;
    }
    const bool is_forced = user.is_on("opt_loopBlocked");
    if (is_forced) {
        builder.note(fmt::format("{} is not searched: opt_loopBlocked forces it to 3", k_level));
    }
    const bool is_free = !is_forced && builder.are_free({k_level}, k_level);
    const bool may_tile = avoid_stall(builder, is_free);
    if (!is_free) {
        return;
    }
    const std::string is_used = fmt::format("{} > 0", k_level);
    builder.heading("Polyhedral optimisation: 1 rebuilds the loops, 2 reschedules them, 3 tiles them.");
    builder.search(k_level, may_tile ? integers({0, 1, 2, 3}) : integers({0, 1, 2}),
                   is_switched ? k_over_dimensions : "");
    avoid_crash(builder, decomposition);
    builder.search("poly_optLevel_coarse", integers({0, 1}), is_used);
    builder.search("poly_numFinestLevels", integers({1, 2, 3}), is_used);
    if (may_tile) {
        add_tiles(builder);
    }
}

void add_alignment(SpaceBuilder& builder)
{
    const UserCase& user = builder.user();
    if (user.is_on("cuda_enabled")) {
        builder.note("alignment and the cuda_* keys are not searched: with CUDA, pinned memory rules out alignment");
    } else if (builder.are_free({"cuda_usePinnedHostMemory"}, "alignment") &&
               builder.search_flag("data_alignFieldPointers", "opt_vectorize")) {
        builder.fix("cuda_usePinnedHostMemory", Value(false),
                    "Otherwise alignment is switched off, even without CUDA.");
        builder.search_flag("simd_avoidUnaligned", "data_alignFieldPointers");
    }
}

/// The widest, and AVX2 beside AVX512, which can lower the clock rate. A narrower set ties with it where memory is the
/// limit, so a search may keep that one and pass it on to a problem where it loses.
std::vector<std::string> sets_worth_trying(const std::vector<std::string>& sets)
{
    return {sets.end() - (sets.back() == "AVX512" && sets.size() > 1 ? 2 : 1), sets.end()};
}

void add_instruction_sets(SpaceBuilder& builder, const std::vector<std::string>& sets)
{
    const std::string key(k_instruction_set);
    if (sets.empty()) {
        return;
    }
    const std::vector<std::string> tried = sets_worth_trying(sets);
    if (const Value own = builder.user().value(key); !support::is_among(own.text(), sets)) {
        builder.change(key, Value(sets.back()));
        builder.note(fmt::format("this machine has no {}, so vector code uses {}", own.text(), sets.back()));
    } else if (!builder.user().value("opt_vectorize").truth() && !support::is_among(own.text(), tried)) {
        // The baseline does not use its own set, so the space need not hold it.
        builder.change(key, Value(sets.back()));
    }
    builder.search(key, {tried.begin(), tried.end()}, "opt_vectorize");
}

} // namespace

void add_loop_options(SpaceBuilder& builder, const Decomposition& decomposition,
                      const std::vector<std::string>& instruction_sets)
{
    add_polyhedral(builder, decomposition);
    builder.heading("Inner loops.");
    builder.search_flag("opt_useAddressPrecalc");
    builder.search_flag("opt_conventionalCSE");
    if (builder.search_flag("opt_vectorize")) {
        add_instruction_sets(builder, instruction_sets);
        add_alignment(builder);
    }
    if (builder.search("opt_unroll", integers({1, 2, 3, 4}))) {
        builder.search_flag("opt_unroll_interleave", "opt_unroll > 1");
    }
}

} // namespace lamarck::problems
