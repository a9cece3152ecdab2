#pragma once

#include "html/markup.hpp"
#include "tools/diagnose/remedy_result.hpp"

/// The sections of a diagnosis's chapter. One that has nothing to show is empty.
namespace lamarck::tools::diagnose {

/// Each switch with its status after the search.
html::Html remedies_section(const Diagnosis& diagnosis, const std::optional<RemedyResult>& result);
html::Html hot_spots_section(const Diagnosis& diagnosis);
html::Html findings_section(const Diagnosis& diagnosis);
html::Html rules_section(const Diagnosis& diagnosis);

} // namespace lamarck::tools::diagnose
