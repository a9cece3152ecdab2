#pragma once

#include "search/campaign/campaign.hpp"

namespace lamarck::cli {

/// Prints the report of each search, and a table if there are several. Returns the worst exit status.
int report_campaign(const std::filesystem::path& named, const search::CampaignSummary& summary, bool as_json);

} // namespace lamarck::cli
