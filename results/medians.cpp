#include "results/medians.hpp"

#include "results/columns.hpp"

namespace lamarck::results {

void each_median(const Reader& reader, RevisionKey revision,
                 const std::function<void(TrialKey, double, problems::Metrics)>& take)
{
    for (Rows row =
             reader.connection().query("SELECT id, coalesce(corrected, cost), metrics FROM trial WHERE cost NOT NULL "
                                       "AND +search IN (SELECT id FROM search WHERE revision = ?) ORDER BY id",
                                       {revision});
         row.next();) {
        take(TrialKey{row.integer(0)}, row.real(1), metrics_from(row.text(2)));
    }
}

} // namespace lamarck::results
