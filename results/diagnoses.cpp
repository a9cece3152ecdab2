#include "results/diagnoses.hpp"

#include "results/columns.hpp"
#include "support/secrets.hpp"

namespace lamarck::results {
namespace {

support::Json without_secret_texts(support::Json value)
{
    if (auto* text = value.as<std::string>()) {
        *text = support::without_secrets(std::move(*text));
    } else if (auto* items = value.as<support::Json::Array>()) {
        for (support::Json& item : *items) {
            item = without_secret_texts(std::move(item));
        }
    } else if (auto* members = value.as<support::Json::Object>()) {
        for (auto& [key, member] : *members) {
            member = without_secret_texts(std::move(member));
        }
    }
    return value;
}

} // namespace

void store_diagnosis(const Connection& connection, const StoredDiagnosis& diagnosis)
{
    connection.run("INSERT INTO diagnosis (name, platform, findings) VALUES (?, ?, ?)",
                   {diagnosis.name, diagnosis.platform, without_secret_texts(diagnosis.findings).dump()});
}

std::vector<StoredDiagnosis> latest_diagnoses(const Reader& reader)
{
    std::vector<StoredDiagnosis> diagnoses;
    // Beside max(), SQLite takes the other columns from the row that has the maximum.
    for (Rows row = reader.connection().query("SELECT name, platform, findings, max(made) AS latest FROM diagnosis "
                                              "GROUP BY name, platform ORDER BY latest DESC");
         row.next();) {
        diagnoses.push_back({std::string(row.text(0)), std::string(row.text(1)), json_from(row.text(2))});
    }
    return diagnoses;
}

} // namespace lamarck::results
