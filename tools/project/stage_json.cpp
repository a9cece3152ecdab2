#include "tools/project/stage_json.hpp"

namespace lamarck::tools::project {
using support::Json;

Json& section_of(Json& owner, std::string_view key)
{
    if (const Json* member = owner.find(key); member == nullptr || member->is_null()) {
        owner.set(key, Json::object());
    }
    return *owner.find(key);
}

void append_to(Json& owner, std::string_view key, Json item)
{
    if (const Json* present = owner.find(key); present == nullptr || present->is_null()) {
        owner.set(key, Json::Array());
    } else if (present->as<Json::Array>() == nullptr) {
        owner.set(key, Json::Array(1, *present));
    }
    owner.find(key)->as<Json::Array>()->push_back(std::move(item));
}

void set_stage_variable(Json& stage, const std::string& name, const std::string& value)
{
    section_of(stage, "env").set(name, value);
}

void add_mount(Json& stage, const std::string& path, const std::string& source)
{
    if (Json* confine = stage.find("confine")) {
        append_to(*confine, "mounts", Json::object({{"path", path}, {"source", source}}));
    }
}

} // namespace lamarck::tools::project
