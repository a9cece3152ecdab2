#include "tools/flags/catalogue.hpp"

// Flags that nearly always do harm are left out: a trial sets many flags at once, so they would spoil most trials.
namespace lamarck::tools::flags {
using namespace project;
namespace {

using FlagGroups = std::vector<FlagGroup>;
using enum FlagGroup::Use;

FlagGroups gcc_groups()
{
    return {
        // Where -march=native is unknown, as on POWER, -mcpu=native does its work.
        {"arch", {"-march=native -ffp-contract=off", "-mcpu=native -ffp-contract=off"}, exact_math},
        {"arch", {"-march=native", "-mcpu=native"}, fused_math},
        {"vector_width",
         {"-mprefer-vector-width=128", "-mprefer-vector-width=256", "-mprefer-vector-width=512"},
         always,
         "arch"},
        {"vector_cost", {"-ftree-vectorize -fvect-cost-model=cheap", "-ftree-vectorize -fvect-cost-model=dynamic"}},
        {"vector_blocks", {"-fno-tree-slp-vectorize"}},
        {"vector_epilogues", {"--param=vect-epilogues-nomask=0"}},
        {"unroll", {"-funroll-loops", "-funroll-all-loops"}},
        {"unroll_limit", {"--param=max-unroll-times=2", "--param=max-unroll-times=4"}, always, "unroll"},
        {"unroll_and_jam", {"-floop-unroll-and-jam"}},
        {"peel", {"-fpeel-loops"}},
        {"unswitch", {"-funswitch-loops -fsplit-loops"}},
        {"interchange", {"-floop-interchange"}},
        {"distribute", {"-ftree-loop-distribution"}},
        {"commoning", {"-fpredictive-commoning"}},
        {"polyhedral", {"-floop-nest-optimize"}},
        {"induction", {"-fno-ivopts"}},
        {"prefetch", {"-fprefetch-loop-arrays"}},
        {"prefetch_latency", {"--param=prefetch-latency=400", "--param=prefetch-latency=1000"}, always, "prefetch"},
        {"whole_program", {"-fwhole-program"}, one_source},
        {"lto", {"-flto"}, many_sources},
        {"interposition", {"-fno-semantic-interposition"}, many_sources},
        {"plt", {"-fno-plt"}},
        {"inline_limit", {"-finline-limit=200", "-finline-limit=1000"}},
        {"clone", {"-fipa-cp-clone"}},
        {"points_to", {"-fipa-pta"}},
        {"align_loops", {"-falign-loops=32", "-falign-loops=64"}},
        {"align_functions", {"-falign-functions=64"}},
        {"schedule", {"-fschedule-insns -fsched-pressure", "-fno-schedule-insns2"}},
        {"registers", {"-frename-registers", "-fira-loop-pressure"}},
        {"branches", {"-ftracer", "-fno-if-conversion -fno-if-conversion2"}},
        {"math", {"-fno-math-errno -fno-trapping-math", "-funsafe-math-optimizations", "-ffast-math"}, fast_math},
        {"contraction", {"-ffp-contract=off"}, fast_math, "arch"},
    };
}

FlagGroups clang_groups()
{
    return {
        {"arch", {"-march=native -ffp-contract=off", "-mcpu=native -ffp-contract=off"}, exact_math},
        {"arch", {"-march=native", "-mcpu=native"}, fused_math},
        {"vector_width",
         {"-mprefer-vector-width=128", "-mprefer-vector-width=256", "-mprefer-vector-width=512"},
         always,
         "arch"},
        {"vector_interleave", {"-mllvm -force-vector-interleave=2", "-mllvm -force-vector-interleave=8"}},
        {"vector_bandwidth", {"-mllvm -vectorizer-maximize-bandwidth"}},
        {"vector_blocks", {"-fno-slp-vectorize"}},
        {"vector_epilogues", {"-mllvm -enable-epilogue-vectorization=false"}},
        {"vector_passes", {"-mllvm -extra-vectorizer-passes"}},
        {"unroll", {"-fno-unroll-loops", "-mllvm -unroll-runtime"}},
        {"unroll_threshold", {"-mllvm -unroll-threshold=600", "-mllvm -unroll-threshold=2000"}},
        {"unroll_and_jam", {"-mllvm -enable-unroll-and-jam -mllvm -allow-unroll-and-jam"}},
        {"unswitch", {"-mllvm -enable-nontrivial-unswitch"}},
        {"interchange", {"-mllvm -enable-loopinterchange"}},
        {"distribute", {"-mllvm -enable-loop-distribute"}},
        {"flatten", {"-mllvm -enable-loop-flatten"}},
        {"hoist", {"-mllvm -enable-gvn-hoist"}},
        {"induction", {"-mllvm -disable-lsr"}},
        {"lto", {"-flto"}},
        {"interposition", {"-fno-semantic-interposition"}, many_sources},
        {"plt", {"-fno-plt"}},
        {"inline_limit", {"-mllvm -inline-threshold=500", "-mllvm -inline-threshold=2000"}},
        {"align_loops", {"-falign-loops=32", "-falign-loops=64"}},
        {"align_functions", {"-falign-functions=64"}},
        {"align_branches", {"-mbranches-within-32B-boundaries"}},
        {"schedule", {"-mllvm -enable-misched=false", "-mllvm -enable-post-misched"}},
        {"branches", {"-mllvm -x86-cmov-converter=false"}},
        {"jump_tables", {"-fno-jump-tables"}},
        {"math", {"-fno-math-errno", "-funsafe-math-optimizations", "-ffast-math"}, fast_math},
        {"contraction", {"-ffp-contract=off", "-ffp-contract=fast"}, fast_math, "arch"},
    };
}

/// What both of Intel's compilers spell alike. -xHost is for Intel's own processors.
FlagGroups intel_groups(const FlagGroups& own)
{
    FlagGroups groups{
        {"arch", {"-xHost -no-fma", "-march=native -no-fma"}, exact_math},
        {"arch", {"-xHost", "-march=native"}, fused_math},
        {"vector_width", {"-qopt-zmm-usage=low", "-qopt-zmm-usage=high"}, always, "arch"},
        {"vector_threshold", {"-vec-threshold0", "-vec-threshold50"}},
        {"gathers", {"-qopt-multiple-gather-scatter-by-shuffles"}},
        {"dynamic_align", {"-qopt-dynamic-align", "-qno-opt-dynamic-align"}},
        {"unroll", {"-unroll=0", "-unroll=4", "-unroll=8"}},
        {"prefetch", {"-qopt-prefetch=0", "-qopt-prefetch=3", "-qopt-prefetch=5"}},
        // With `always`, the fences between threads would be the programmer's job.
        {"streaming_stores", {"-qopt-streaming-stores=never"}},
        {"lto", {"-ipo"}},
        {"layout", {"-qopt-mem-layout-trans=3"}, always, "lto"},
        {"plt", {"-fno-plt"}},
        {"align_loops", {"-falign-loops=32", "-falign-loops=64"}},
        {"align_branches", {"-mbranches-within-32B-boundaries"}},
        {"jump_tables", {"-fno-jump-tables"}},
        {"math", {"-fp-model=precise", "-fp-model=fast=2"}, fast_math},
        {"math_library", {"-fimf-precision=low", "-fimf-use-svml=true"}, fast_math},
        {"denormals", {"-ftz"}, fast_math},
    };
    groups.insert(groups.end(), own.begin(), own.end());
    return groups;
}

FlagGroups icx_groups()
{
    return intel_groups({
        {"vector_blocks", {"-fno-slp-vectorize"}},
        {"vector_remainder", {"-fvec-remainder-loops"}},
        {"vector_masks", {"-fvec-with-mask"}},
        {"vector_peel", {"-fvec-peel-loops"}, always, "vector_masks"},
        {"prefetch_distance", {"-qopt-prefetch-distance=16", "-qopt-prefetch-distance=64"}, always, "prefetch"},
        {"unroll_threshold", {"-mllvm -unroll-threshold=600"}},
        {"inline_limit", {"-mllvm -inline-threshold=500", "-mllvm -inline-threshold=2000"}},
        {"align_functions", {"-falign-functions=64"}},
    });
}

FlagGroups icc_groups()
{
    return intel_groups({
        {"prefetch_distance", {"-qopt-prefetch-distance=16,4", "-qopt-prefetch-distance=64,8"}, always, "prefetch"},
        {"unroll_more", {"-unroll-aggressive"}},
        {"versions", {"-qopt-multi-version-aggressive"}},
        {"block_factor", {"-qopt-block-factor=16", "-qopt-block-factor=64"}},
        {"scalar_replacement", {"-no-scalar-rep"}},
        {"registers", {"-qopt-ra-region-strategy=routine", "-qopt-ra-region-strategy=trace"}},
        {"inline_limit", {"-inline-factor=200", "-inline-factor=800"}},
        {"align_functions", {"-falign-functions=16"}},
        {"division", {"-no-prec-div -no-prec-sqrt"}, fast_math},
    });
}

} // namespace

std::vector<FlagGroup> catalogue(Family family)
{
    switch (family) {
    case Family::gcc:
        return gcc_groups();
    case Family::clang:
        return clang_groups();
    case Family::icx:
        return icx_groups();
    case Family::icc:
        break;
    }
    return icc_groups();
}

} // namespace lamarck::tools::flags
