#include "tools/roofline/ceilings/loops.hpp"

namespace lamarck::tools::roofline {
namespace {

/// Independent sums: enough to hide the latency of every arithmetic unit, and few enough to stay in registers.
#if defined(__x86_64__) || defined(__i386__)
constexpr int k_chains = 12;
#else
constexpr int k_chains = 24;
#endif

/// GCC drops the attribute of an alias whose size depends on a function template's argument, but not that of a member.
template <typename Real, int Bytes>
struct VectorOf {
    typedef Real Type __attribute__((vector_size(Bytes), may_alias));
};

// These are inlined into functions that may use wider instructions than the rest of the program.

template <typename Real, int Bytes>
[[gnu::always_inline]] inline double multiply_and_add(std::size_t rounds)
{
    using Vector = typename VectorOf<Real, Bytes>::Type;
    // The compiler cannot know these, and the sums settle near 1, far from slow subnormal numbers.
    const Vector addend = Vector{} + 1 / static_cast<Real>(2 + rounds % 2);
    const Vector factor = 1 - addend;
    Vector sums[k_chains];
#pragma GCC unroll 24
    for (int chain = 0; chain < k_chains; ++chain) {
        sums[chain] = addend * static_cast<Real>(chain + 1);
    }
    for (std::size_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 24
        for (int chain = 0; chain < k_chains; ++chain) {
            sums[chain] = sums[chain] * factor + addend;
        }
    }
    Vector total{};
#pragma GCC unroll 24
    for (int chain = 0; chain < k_chains; ++chain) {
        total += sums[chain];
    }
    double result = 0;
    for (std::size_t lane = 0; lane < Bytes / sizeof(Real); ++lane) {
        result += total[lane];
    }
    return result;
}

template <int Bytes, bool Writes>
[[gnu::always_inline]] inline double stream(std::span<double> first, std::span<double> second)
{
    using Vector = typename VectorOf<double, Bytes>::Type;
    constexpr std::size_t k_lanes = Bytes / sizeof(double);
    Vector* const a = reinterpret_cast<Vector*>(first.data());
    const Vector* const b = reinterpret_cast<const Vector*>(second.data());
    Vector even{};
    Vector odd{};
    for (std::size_t i = 0; i < first.size() / k_lanes; i += 2) {
        if constexpr (Writes) {
            a[i] += b[i];
            a[i + 1] += b[i + 1];
        } else {
            even += a[i] + b[i];
            odd += a[i + 1] + b[i + 1];
        }
    }
    double result = first.back();
    for (std::size_t lane = 0; lane < k_lanes; ++lane) {
        result += even[lane] + odd[lane];
    }
    return result;
}

// An attribute cannot depend on a template's argument, so a macro has to make each set.
#define LAMARCK_PROBE_LOOPS(name, bytes, ...)                                                                          \
    ProbeLoops                                                                                                         \
    {                                                                                                                  \
        name, std::size_t{2} * k_chains*(bytes) / sizeof(double),                                                      \
            [](std::size_t rounds) __VA_ARGS__ { return multiply_and_add<double, bytes>(rounds); },                    \
            [](std::size_t rounds) __VA_ARGS__ { return multiply_and_add<float, bytes>(rounds); },                     \
            [](std::span<double> a, std::span<double> b) __VA_ARGS__ { return stream<bytes, false>(a, b); },           \
            [](std::span<double> a, std::span<double> b) __VA_ARGS__ { return stream<bytes, true>(a, b); }             \
    }

} // namespace

std::vector<ProbeLoops> supported_probe_loops()
{
    std::vector<ProbeLoops> sets;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f")) {
        sets.push_back(LAMARCK_PROBE_LOOPS("AVX-512", 64, __attribute__((target("avx512f")))));
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        sets.push_back(LAMARCK_PROBE_LOOPS("AVX2 with FMA", 32, __attribute__((target("avx2,fma")))));
    }
    if (__builtin_cpu_supports("avx")) {
        sets.push_back(LAMARCK_PROBE_LOOPS("AVX", 32, __attribute__((target("avx")))));
    }
#endif
    sets.push_back(LAMARCK_PROBE_LOOPS("128-bit vectors", 16, __attribute__(())));
    return sets;
}

} // namespace lamarck::tools::roofline
