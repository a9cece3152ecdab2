#include "problems/exastencils/starter/user_case.hpp"

#include "problems/exastencils/setup.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::InputError;
namespace {

/// The generator's defaults for the keys that the starter reads.
constexpr std::string_view k_defaults = R"(
    dimensionality = 3  minLevel = 0  maxLevel = 6
    domain_onlyRectangular = true  domain_rect_generate = true  domain_readFromFile = false
    domain_numBlocks = 1  domain_numFragmentsPerBlock = 1
    domain_rect_numBlocks_x = 1  domain_rect_numFragsPerBlock_x = 1  domain_fragmentLength_x = 1
    domain_rect_numBlocks_y = 1  domain_rect_numFragsPerBlock_y = 1  domain_fragmentLength_y = 1
    domain_rect_numBlocks_z = 1  domain_rect_numFragsPerBlock_z = 1  domain_fragmentLength_z = 1
    mpi_enabled = true  mpi_useCustomDatatypes = false
    omp_enabled = false  omp_numThreads = 1  omp_useCollapse = false  omp_minWorkItemsPerThread = 400
    omp_parallelizeLoopOverFragments = true  omp_parallelizeLoopOverDimensions = false
    cuda_enabled = false  cuda_usePinnedHostMemory = true
    poly_optLevel_fine = 0  poly_optLevel_coarse = 0  poly_numFinestLevels = 2  poly_performDCE = true
    poly_tileSize_x = 0  poly_tileSize_y = 0  poly_tileSize_z = 0  poly_tileOuterLoop = false
    opt_useAddressPrecalc = false  opt_conventionalCSE = false  opt_loopBlocked = false
    opt_vectorize = false  data_alignFieldPointers = false  simd_avoidUnaligned = false
    opt_unroll = 1  opt_unroll_interleave = false
    solver_smoother_numPre = 3  solver_smoother_numPost = 3  solver_smoother_damping = 1.0
    solver_smoother_coloring = "None"  solver_smoother_jacobiType = false  solver_cgs = "CG"
    solver_silent = false  testing_enabled = false  visit_enable = false  simd_instructionSet = "AVX"
)";

Value default_of(std::string_view key)
{
    static const KnowledgeFile k_file = KnowledgeFile::parse(k_defaults, "defaults");
    if (k_file.find(key) == nullptr) {
        throw std::logic_error(fmt::format("no default is known for {}", key));
    }
    return k_file.get(key);
}

bool holds_layers(const KnowledgeFile& settings, const fs::path& directory)
{
    try {
        return !Layers(settings, layer_base(settings, directory)).sources().empty();
    } catch (const InputError&) {
        return false;
    }
}

fs::path find_directory(const StarterRequest& request, const KnowledgeFile& settings)
{
    const auto is_named = [&](std::string_view key) { return settings.find(key) != nullptr; };
    if (std::none_of(k_layer_keys.begin(), k_layer_keys.end(), is_named)) {
        throw InputError(fmt::format("{}: none of l1file to l4file is set; give the settings, the knowledge and the "
                                     "platform file, in that order",
                                     request.settings.string()));
    }
    if (request.directory) {
        return fs::absolute(*request.directory);
    }
    std::vector<fs::path> candidates = folders_above(request.settings);
    candidates.insert(candidates.begin(), fs::current_path());
    const auto found = std::find_if(candidates.begin(), candidates.end(),
                                    [&](const fs::path& folder) { return holds_layers(settings, folder); });
    // Reading the layers from the working directory then says which file is missing.
    return found == candidates.end() ? candidates.front() : *found;
}

} // namespace

UserCase::UserCase(const StarterRequest& request)
    : m_knowledge(KnowledgeFile::read(request.knowledge)), m_platform(KnowledgeFile::read(request.platform)),
      m_settings(with_variables(read_settings(request.settings), m_knowledge, m_platform)),
      m_directory(find_directory(request, m_settings)), m_layers(m_settings, layer_base(m_settings, m_directory))
{
}

std::vector<fs::path> UserCase::files() const
{
    std::vector<fs::path> files;
    for (const KnowledgeFile* file : {&m_settings, &m_knowledge, &m_platform}) {
        files.insert(files.end(), file->sources().begin(), file->sources().end());
    }
    for (const SourceText& layer : m_layers.sources()) {
        files.push_back(layer.file());
    }
    return files;
}

Value UserCase::value(std::string_view key) const
{
    const Value usual = default_of(key);
    const auto setting = m_layers.setting(key);
    const Value own = !m_changes.get(key).is_none() ? m_changes.get(key)
                      : setting && !setting->value.is_none()
                          ? setting->value
                          : (key == k_instruction_set ? m_platform : m_knowledge).get(key);
    if (own.is_none()) {
        return usual;
    }
    if (own.type() != usual.type() && !(usual.type() == Value::Type::real && own.is_number())) {
        throw InputError(fmt::format("{}: {} = {} has a type that the generator refuses; write it like {}",
                                     setting ? setting->place : m_knowledge.sources().front().string(), key,
                                     support::in_quotes(own.str()), support::in_quotes(usual.str())));
    }
    return own;
}

std::int64_t UserCase::number(std::string_view key, std::int64_t least, std::int64_t most) const
{
    const std::int64_t own = value(key).integer();
    if (own < least || own > most) {
        throw InputError(fmt::format("{}: {} = {} cannot be tuned from; give a number from {} to {}",
                                     m_knowledge.sources().front().string(), key, own, least, most));
    }
    return own;
}

std::string UserCase::axes() const
{
    return std::string("xyz").substr(0, static_cast<std::size_t>(number("dimensionality", 1, 3)));
}

std::vector<fs::path> folders_above(const fs::path& file)
{
    std::vector<fs::path> folders;
    for (fs::path path = fs::absolute(file).lexically_normal(); path.has_relative_path();) {
        path = path.parent_path();
        folders.push_back(path);
    }
    return folders;
}

} // namespace lamarck::problems
