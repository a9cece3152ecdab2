#include "results/failures.hpp"

#include "results/columns.hpp"

namespace lamarck::results {

void each_failure(const Reader& reader, RevisionKey revision, const std::function<void(const FailedTrial&)>& take)
{
    for (Rows row = reader.connection().query("SELECT id, status, stage, message, log FROM trial WHERE cost IS NULL "
                                              "AND +search IN (SELECT id FROM search WHERE revision = ?) ORDER BY id",
                                              {revision});
         row.next();) {
        take({TrialKey{row.integer(0)}, status_from(row.text(1)), row.text(2), row.text(3), row.text(4)});
    }
}

} // namespace lamarck::results
