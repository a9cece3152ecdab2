#include "results/nodes.hpp"

namespace lamarck::results {

bool was_on_nodes(const Reader& reader, RevisionKey revision)
{
    return reader.connection().integer("SELECT EXISTS (SELECT 1 FROM evaluation WHERE node NOT NULL "
                                       "AND search IN (SELECT id FROM search WHERE revision = ?))",
                                       {revision}) != 0;
}

bool was_on_nodes(const Search& search)
{
    const support::Json* nodes = search.machine.find("nodes");
    return nodes != nullptr && nodes->dump() != "[]";
}

std::string first_node(const Reader& reader, TrialKey trial)
{
    Rows row = reader.connection().query("SELECT node FROM evaluation WHERE trial = ? ORDER BY id LIMIT 1", {trial});
    return row.next() ? std::string(row.text(0)) : "";
}

std::optional<TrialKey> node_reference_trial(const Reader& reader, RevisionKey revision)
{
    Rows row = reader.connection().query("SELECT trial FROM evaluation WHERE node NOT NULL AND purpose = 'drift' "
                                         "AND search IN (SELECT id FROM search WHERE revision = ?) "
                                         "GROUP BY trial ORDER BY count(*) DESC, trial LIMIT 1",
                                         {revision});
    return row.next() ? std::optional(TrialKey{row.integer(0)}) : std::nullopt;
}

} // namespace lamarck::results
