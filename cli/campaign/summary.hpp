#pragma once

#include "search/campaign/campaign.hpp"

namespace lamarck::cli {

/// The report of each search, and for several a table of them all. Returns the exit status, which is the worst.
int report_campaign(const std::filesystem::path& named, const search::CampaignSummary& conclusion, bool as_json);

} // namespace lamarck::cli
