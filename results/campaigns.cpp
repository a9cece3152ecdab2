#include "results/campaigns.hpp"

#include "problems/file/redaction.hpp"
#include "results/columns.hpp"
#include "results/storage/moves.hpp"
#include "support/secrets.hpp"

namespace lamarck::results {
namespace {

std::vector<Part> parts_of(const Connection& connection, CampaignKey campaign)
{
    std::vector<Part> parts;
    for (Rows row = connection.query("SELECT name, definition, file, plan, search, due, fault, home FROM part "
                                     "WHERE campaign = ? ORDER BY position",
                                     {campaign});
         row.next();) {
        Part part{std::string(row.text(0)), {json_from(row.text(1)), row.text(2)},
                  plan_from(row.text(3)),   row.maybe<SearchKey>(4),
                  row.integer(5) != 0,      std::string(row.text(6))};
        const Move move{row.text(7), connection.real_file()};
        move.follow(part.definition.file);
        move.follow(part.plan.work_folder);
        parts.push_back(std::move(part));
    }
    return parts;
}

} // namespace

std::vector<Campaign> campaigns_of(const Reader& reader)
{
    std::vector<Campaign> campaigns;
    const Connection& connection = reader.connection();
    for (Rows row = connection.query("SELECT id, budget, seconds, until FROM campaign ORDER BY id"); row.next();) {
        const CampaignKey key{row.integer(0)};
        campaigns.push_back({key,
                             {row.maybe<std::size_t>(1), row.maybe<double>(2), row.maybe<std::time_t>(3)},
                             parts_of(connection, key)});
    }
    return campaigns;
}

void store_campaign(const Connection& connection, Campaign& campaign)
{
    const CampaignLimits& campaign_limits = campaign.campaign_limits;
    campaign.key = CampaignKey{
        connection.insert("REPLACE INTO campaign (id, budget, seconds, until) VALUES (?, ?, ?, ?)",
                          {campaign.key, campaign_limits.budget, campaign_limits.seconds, campaign_limits.until})};
    std::size_t position = 0;
    for (const Part& part : campaign.parts) {
        connection.run("REPLACE INTO part (campaign, position, name, file, definition, plan, home, search, due, fault) "
                       "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''))",
                       {campaign.key, ++position, part.name, part.definition.file.native(),
                        problems::redacted(part.definition.document).dump(), part.plan.json().dump(),
                        connection.real_file().native(), part.search, part.is_due,
                        support::without_secrets(part.fault, problems::literal_variables(part.definition.document))});
    }
}

double confirmation_seconds_of(const Reader& reader, SearchKey search)
{
    // Only evaluations after the last new trial count, since each extension of a search has its own confirmation.
    Rows row = reader.connection().query(
        "SELECT total(seconds) FROM evaluation WHERE search = ?1 AND id > "
        "(SELECT id FROM evaluation WHERE search = ?1 AND purpose = 'first' ORDER BY id DESC LIMIT 1)",
        {search});
    return row.next() ? row.real(0) : 0;
}

} // namespace lamarck::results
