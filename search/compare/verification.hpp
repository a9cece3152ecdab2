#pragma once

#include "analysis/findings/verification.hpp"
#include "search/compare/compare.hpp"
#include "search/context.hpp"

namespace lamarck::search {

struct Verification {
    struct Test {
        analysis::Variant variant;
        analysis::VariantResult result{};
        problems::Outcome last{}; ///< Says why, if it failed.
    };

    problems::Assignment best;
    std::size_t runs = 0; ///< Of the best configuration, that counted.
    std::vector<Test> tests;
};

/// Measures the variants against `best` as compare() does, with the problem file as it is now, or as it was stored if
/// it is gone. A deterministic problem's configurations run once. Stores nothing. Of the request, the problem and the
/// configurations are not used. Throws like compare(), and Failure if `best` does not work.
Verification verify(const results::Selection& selection, const problems::Assignment& best,
                    const std::vector<analysis::Variant>& variants, const CompareRequest& request,
                    SearchContext context);

} // namespace lamarck::search
