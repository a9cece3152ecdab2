#include "html/scale.hpp"

#include "support/numbers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::html {
namespace {

/// Keeps the length of an axis finite.
constexpr double k_largest_end = 1e300;

std::string with_sign_of(double value, const std::string& size)
{
    return (value < 0 ? "−" : "") + size;
}

std::string in_digits(double value, int digits)
{
    const double size = std::abs(value);
    return with_sign_of(value, size >= std::pow(10, digits - 1) && size < 1e9
                                   ? support::with_separators(std::llround(size))
                                   : fmt::format("{:.{}g}", size, digits));
}

/// The labels of one axis have the same number of decimals.
std::string tick_label(double value, double step)
{
    const int decimals = -static_cast<int>(std::floor(std::log10(step) + 1e-9));
    if (value == 0) {
        return "0";
    }
    if (decimals > 0 && decimals <= 5) {
        return with_sign_of(value, fmt::format("{:.{}f}", std::abs(value), decimals));
    }
    return in_digits(
        value, std::clamp(static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-9)) + decimals + 1, 4, 15));
}

} // namespace

std::string number(double value)
{
    return in_digits(value, 4);
}

Scale::Scale(Kind kind, double low, double high)
    : m_kind(kind), m_low(std::clamp(low, -k_largest_end, k_largest_end)),
      m_high(std::clamp(high, -k_largest_end, k_largest_end))
{
    if (!(m_high - m_low > std::max(std::abs(m_low) * 1e-12, 1 / k_largest_end))) {
        const double margin = kind == Kind::counting || std::abs(m_low) < 1 / k_largest_end ? 1 : std::abs(m_low) / 10;
        m_high = m_low + margin;
        m_low -= kind == Kind::counting ? 0 : margin;
    }
}

Scale Scale::linear(double low, double high)
{
    return {Kind::linear, low, high};
}

Scale Scale::counting(double low, double high)
{
    return {Kind::counting, low, high};
}

Scale Scale::logarithmic(double low, double high)
{
    return {Kind::logarithmic, std::log10(low), std::log10(high)};
}

Scale Scale::rows(std::vector<std::string> labels)
{
    Scale scale(Kind::rows, -0.5, static_cast<double>(labels.size()) - 0.5);
    scale.m_labels = std::move(labels);
    return scale;
}

Scale Scale::padded(double share) const
{
    Scale wider = *this;
    wider.m_low -= share * (m_high - m_low);
    wider.m_high += share * (m_high - m_low);
    return wider;
}

double Scale::share_of(double value) const
{
    const double position = is_logarithmic() ? std::log10(std::max(value, 1 / k_largest_end)) : value;
    const double share = (position - m_low) / (m_high - m_low);
    return has_rows() ? 1 - share : share;
}

double Scale::value_at(double share) const
{
    const double position = std::lerp(m_low, m_high, has_rows() ? 1 - share : share);
    return is_logarithmic() ? std::clamp(std::pow(10, position), 1 / k_largest_end, k_largest_end) : position;
}

std::vector<Tick> Scale::ticks(std::size_t most) const
{
    if (!has_rows()) {
        most = std::max<std::size_t>(most, 2);
        std::vector<Tick> found = is_logarithmic() ? decade_ticks(most) : std::vector<Tick>();
        return found.size() >= 2 ? found : even_ticks(most);
    }
    std::vector<Tick> all;
    all.reserve(m_labels.size());
    for (const std::string& label : m_labels) {
        all.push_back({static_cast<double>(all.size()), label});
    }
    return all;
}

std::vector<Tick> Scale::even_ticks(std::size_t most) const
{
    const double low = value_at(0);
    const double high = value_at(1);
    const double least_step = m_kind == Kind::counting ? 1 : 0;
    std::vector<Tick> chosen;
    // From coarse to fine, the last step that does not give too many.
    double decade = std::pow(10, std::ceil(std::log10(high - low)));
    for (int round = 0; round < 4; ++round, decade /= 10) {
        for (const double step : {decade, decade / 2, decade / 5}) {
            const double first = std::ceil(low / step - 1e-9);
            const double count = std::floor(high / step + 1e-9) - first + 1;
            if (step < least_step || !std::isfinite(count) ||
                (count > static_cast<double>(most) && chosen.size() > 1)) {
                return chosen;
            }
            chosen.clear();
            for (int i = 0; i < static_cast<int>(count); ++i) {
                chosen.push_back({(first + i) * step, tick_label((first + i) * step, step)});
            }
        }
    }
    return chosen;
}

std::vector<Tick> Scale::decade_ticks(std::size_t most) const
{
    const auto multiples = [&](const std::vector<double>& factors, int stride) {
        std::vector<Tick> found;
        for (auto power = static_cast<int>(std::floor(m_low)); power <= m_high; ++power) {
            for (const double factor : factors) {
                const double value = factor * std::pow(10, power);
                if (power % stride == 0 && share_of(value) > -1e-9 && share_of(value) < 1 + 1e-9) {
                    found.push_back({value, number(value)});
                }
            }
        }
        return found;
    };
    for (const std::vector<double>& factors : {std::vector<double>{1, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}}) {
        if (std::vector<Tick> found = multiples(factors, 1); found.size() <= most) {
            return found;
        }
    }
    return multiples({1}, 1 + static_cast<int>((m_high - m_low) / static_cast<double>(most)));
}

} // namespace lamarck::html
