#include "results/rooflines.hpp"

#include "support/formats/json_field.hpp"

namespace lamarck::results {

RooflineSetup roofline_setup(const Reader& reader, const Revision& revision)
{
    Rows row = reader.connection().query("SELECT roofline, id = ?1 FROM revision WHERE roofline NOT NULL AND "
                                         "(id = ?1 OR platform = ?2 AND platform <> ?3) ORDER BY id = ?1 DESC, id DESC",
                                         {revision.key, revision.provenance.platform, problems::k_unknown_platform});
    if (!row.next()) {
        return {};
    }
    const support::Json json = support::parse_json(row.text(0), reader.file().string());
    const support::JsonField root(json);
    const auto ceiling = [&](std::string_view name) {
        return Ceiling{root.at(name).at("per_second").number(), root.at(name).at("method").text()};
    };
    if (row.integer(1) == 0) {
        return {ceiling("peak"), ceiling("bandwidth")};
    }
    return {ceiling("peak"), ceiling("bandwidth"), root.at("flops").text(), root.at("bytes").text(),
            root.at("time").text()};
}

void store_roofline_setup(Writer& writer, RevisionKey revision, const RooflineSetup& setup)
{
    const auto ceiling = [](const Ceiling& one) {
        return support::Json::object({{"per_second", one.per_second}, {"method", one.method}});
    };
    const support::Json json = support::Json::object({{"peak", ceiling(setup.peak.value())},
                                                      {"bandwidth", ceiling(setup.bandwidth.value())},
                                                      {"flops", setup.flops},
                                                      {"bytes", setup.bytes},
                                                      {"time", setup.time}});
    Transaction transaction = writer.begin();
    writer.reader().connection().run("UPDATE revision SET roofline = ? WHERE id = ?", {json.dump(), revision});
    transaction.commit();
}

} // namespace lamarck::results
