#include "evaluator/cache/products.hpp"

#include <algorithm>

#include <fnmatch.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

fs::path relative_product(const StagePlan& plan, const std::string& product, const fs::path& folder)
{
    const fs::path path = (folder / plan.stage->folder / product).lexically_normal().lexically_relative(folder);
    return path.has_filename() ? path : path.parent_path();
}

/// A product may be a pattern, and a folder stands for all below it.
bool belongs_to(const fs::path& product, const fs::path& file)
{
    return file == product || file.native().starts_with(product.native() + "/") || product == "." ||
           ::fnmatch(product.c_str(), file.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

} // namespace

bool is_cacheable(const StagePlan& plan, const fs::path& folder)
{
    return !plan.products.empty() && std::none_of(plan.products.begin(), plan.products.end(), [&](const auto& product) {
        return *relative_product(plan, product, folder).begin() == "..";
    });
}

std::optional<std::string> unwritten_product(const StagePlan& plan, const fs::path& folder,
                                             const std::vector<std::string>& written)
{
    for (const std::string& product : plan.products) {
        const fs::path name = relative_product(plan, product, folder);
        if (std::none_of(written.begin(), written.end(), [&](const auto& file) { return belongs_to(name, file); })) {
            return product;
        }
    }
    return std::nullopt;
}

} // namespace lamarck::evaluator
