#include "results/representative_trials.hpp"

namespace lamarck::results {

std::vector<TrialKey> representative_trials(const Reader& reader, RevisionKey revision, std::size_t count)
{
    constexpr std::string_view k_query = R"sql(
WITH timed AS (
    SELECT id, trial, purpose, seconds, wall,
           json_array_length(samples) + coalesce(json_array_length(warmups), 0) AS runs
    FROM evaluation WHERE search IN (SELECT id FROM search WHERE revision = ?1) AND status = 'ok' AND wall > 0)
SELECT * FROM (SELECT trial FROM timed JOIN trial ON trial.id = trial
               WHERE purpose = 'first' AND cost NOT NULL ORDER BY cost LIMIT ?2)
UNION SELECT * FROM (SELECT trial FROM timed WHERE purpose = 'first' AND runs > 1 ORDER BY id DESC LIMIT ?2)
UNION SELECT * FROM (SELECT trial FROM timed ORDER BY seconds - wall * runs LIMIT 1)
ORDER BY 1)sql";
    std::vector<TrialKey> trials;
    for (Rows row = reader.connection().query(k_query, {revision, count}); row.next();) {
        trials.push_back(TrialKey{row.integer(0)});
    }
    return trials;
}

} // namespace lamarck::results
