// A run of pixels is first turned into bin numbers, in vectors, and then counted. A pixel that must
// not count is given bin 0, and taken off it again.
#pragma once

#include <memory>
#include <optional>

#include "kernels/blocks.hpp"
#include "kernels/counters.hpp"

namespace haarness::cpu {

// The counts of one region, or of a band's part of it. Bin is uint8_t for up to 256 bins.
template <class T, class Bin>
class RegionCounter {
 public:
  explicit RegionCounter(const haarness_histogram_params& params)
      : params_(params),
        stride_(std::max(params.bins, 256)),
        counts_(static_cast<size_t>(stride_) * params.channels),
        counters_(params.channels, Counter(params.bins)) {}

  void add(const sdk::Plane<const T>& image, const Image& mask, const haarness_region& region) {
    const int channels = params_.channels;
    const bool joined =
        region.width * channels == image.width && is_gapless(image) && is_gapless(mask);
    const bool direct = sizeof(T) == 1 && channels == 1 && !mask;
    for_each_block(region, joined, direct ? INT32_MAX : longest_run, [&](haarness_region block) {
      for (int y = block.y; y < block.y + block.height; ++y) {
        const T* pixels = image[y] + block.x * channels;
        if constexpr (sizeof(T) == 1) {
          if (direct) {
            counters_[0].add(pixels, block.width, counts_.data());
            continue;
          }
        }
        for (int channel = 0; channel < channels; ++channel) {
          add_run(pixels, channel, mask ? mask[y] + block.x : nullptr, block.width);
        }
      }
    });
  }

  // Gives the counts to the result's rows from `first_row` on, and starts again from 0.
  void move_to(const sdk::Plane<int32_t>& result, int first_row, bool replace) {
    for (int channel = 0; channel < params_.channels; ++channel) {
      int32_t* counts = &counts_[channel * stride_];
      counters_[channel].flush(counts);
      int32_t* __restrict row = result[first_row + channel];
      for (int bin = 0, bins = params_.bins; bin < bins; ++bin) {
        row[bin] = (replace ? 0 : row[bin]) + std::exchange(counts[bin], 0);
      }
    }
  }

 private:
  using Counter = std::conditional_t<sizeof(Bin) == 1, ByteCounter, TableCounter<Bin>>;
  static constexpr int longest_run = 2048;

  template <int channels>
  static void take_channel(const T* pixels, int count, T* __restrict values) {
    for (ptrdiff_t x = 0; x < count; ++x) values[x] = pixels[x * channels];
  }

  void add_run(const T* pixels, int channel, const uint8_t* mask, int count) {
    alignas(64) std::array<T, longest_run> values;
    if (params_.channels > 1) {
      constexpr std::array takers{take_channel<2>, take_channel<3>, take_channel<4>};
      takers[params_.channels - 2](pixels + channel, count, values.data());
      pixels = values.data();
    }
    int32_t* counts = &counts_[channel * stride_];
    if constexpr (sizeof(T) == 1) {
      if (mask == nullptr) return counters_[channel].add(pixels, count, counts);
    }
    alignas(64) std::array<Bin, longest_run> bins;
    counts[0] -= mask ? to_bins<true>(pixels, mask, count, bins.data())
                      : to_bins<false>(pixels, mask, count, bins.data());
    counters_[channel].add(bins.data(), count, counts);
  }

  // Returns how many values do not count.
  template <bool masked>
  int to_bins(const T* values, const uint8_t* mask, int count, Bin* bins) const {
    const auto convert = [&](const auto& in_range, const auto& bin_of) {
      uint16_t left_out = 0;
#pragma omp simd reduction(+ : left_out)
      for (int x = 0; x < count; ++x) {
        const T value = values[x];
        const bool counts = (!masked || mask[x] != 0) & in_range(value);
        const auto bin = static_cast<Bin>(bin_of(value));
        bins[x] = counts ? bin : 0;
        left_out += counts ? 0 : 1;
      }
      return left_out;
    };
    if constexpr (sizeof(T) == 1) {
      return convert([](T) { return true; }, [](T value) { return value; });
    } else {
      using Limits = std::numeric_limits<T>;
      const int64_t last = params_.low + params_.span - 1;
      if (last < Limits::min() || params_.low > Limits::max()) {
        std::fill_n(bins, count, 0);
        return count;
      }
      const auto least = static_cast<T>(std::max<int64_t>(params_.low, Limits::min()));
      const auto most = static_cast<T>(std::min<int64_t>(last, Limits::max()));
      const auto in_range = [=](T value) { return (value >= least) & (value <= most); };
      const auto bin_width = static_cast<uint64_t>(params_.span / params_.bins);
      if (params_.span % params_.bins == 0 && std::has_single_bit(bin_width)) {
        return convert(in_range, [low = static_cast<uint32_t>(params_.low),
                                  shift = std::countr_zero(bin_width)](T value) {
          return (static_cast<uint32_t>(value) - low) >> shift;
        });
      }
      // Half a step keeps the quotient 2^-33 or more from any integer, and f64 is off by far less.
      const double scale = static_cast<double>(params_.bins) / static_cast<double>(params_.span);
      const double origin = static_cast<double>(params_.low) - 0.5 / params_.bins;
      return convert(in_range, [=](T value) {
        return static_cast<int32_t>((std::clamp(value, least, most) - origin) * scale);
      });
    }
  }

  const haarness_histogram_params& params_;
  int stride_;
  AlignedVector<int32_t> counts_;
  std::vector<Counter> counters_;
};

// Adds the row pass that counts params.regions[0], and a finish that writes to `result()`.
template <class T, class Bin, class Result>
void plan_counting(int image, int mask, const haarness_histogram_params& params, Schedule& schedule,
                   const Result& result) {
  const auto bands = std::make_shared<std::vector<RegionCounter<T, Bin>>>(
      schedule.bands(image).size(), RegionCounter<T, Bin>(params));
  schedule.add_row_pass(image, [=, &params, &values = schedule.values()](const Chunk& chunk) {
    const haarness_region part = clipped(params.regions[0], chunk.rows);
    if (part.height < 1) return;
    (*bands)[chunk.band].add(values.plane<const T>(image), values.plane<const uint8_t>(mask), part);
  });
  schedule.add_finish([=] {
    for (auto& band : *bands) band.move_to(result(), 0, &band == bands->data());
  });
}

template <class T, class Bin>
void plan_histogram_with(const sdk::Node& node, Schedule& schedule) {
  const auto& params = node.params<haarness_histogram_params>();
  sdk::HostValues& values = schedule.values();
  const auto result = [node, &values] { return values.plane<int32_t>(node.output()); };
  if (params.region_count == 1) {
    return plan_counting<T, Bin>(node.input(), node.input(1), params, schedule, result);
  }
  int64_t elements = 0;
  for (const haarness_region& region : std::span(params.regions, params.region_count)) {
    elements += (int64_t{region.width} * region.height + params.bins) * params.channels;
  }
  const std::vector<Rows> shares = schedule.shares(params.region_count, elements);
  const auto counters = std::make_shared<std::vector<RegionCounter<T, Bin>>>(
      shares.size(), RegionCounter<T, Bin>(params));
  schedule.add_tasks(std::ssize(shares), [=, &params, &values](int share, int /*thread*/) {
    RegionCounter<T, Bin>& counter = (*counters)[share];
    for (int index = shares[share].begin; index < shares[share].end; ++index) {
      counter.add(values.plane<const T>(node.input()), values.plane<const uint8_t>(node.input(1)),
                  params.regions[index]);
      counter.move_to(result(), index * params.channels, true);
    }
  });
}

template <class T>
void plan_histogram(const sdk::Node& node, Schedule& schedule) {
  if constexpr (sizeof(T) > 1) {
    if (node.output_shape().width > 256) return plan_histogram_with<T, uint16_t>(node, schedule);
  }
  plan_histogram_with<T, uint8_t>(node, schedule);
}

}  // namespace haarness::cpu
