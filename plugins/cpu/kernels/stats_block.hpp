// Reduces one block of a `stats` node. A block fits the first-level cache, so the loops for the
// rarer values can each go over it again.
#pragma once

#include <limits>

#include "kernels/accumulators.hpp"
#include "kernels/blocks.hpp"

namespace haarness::cpu {

template <class T>
struct Totals {
  using Sum = sdk::Sum<T>;
  using Wide = std::conditional_t<std::is_integral_v<T>, __int128_t, double>;
  struct Extreme {
    T value = 0;
    int at = -1;
  };

  Wide squares = 0, dot = 0;
  Sum sum = 0, difference = 0;
  int elements = 0, in_range = 0;
  Extreme min, max;
};

template <class T>
class BlockReducer {
 public:
  // Even one element to a row makes no more vectors than the sums can take.
  static constexpr int most_elements = std::min<int>(16384 / sizeof(T), most_accumulated);

  BlockReducer(const sdk::Node& node, const sdk::HostValues& values)
      : params_(node.params<haarness_stats_params>()),
        image_(values.plane<const T>(node.input(0))),
        mask_(values.plane<const uint8_t>(node.input(1))),
        other_(values.plane<const T>(node.input(2))) {}

  // Regions of one cell must come in row order.
  void add(const haarness_region& region, Totals<T>& totals) const {
    const bool joined = region.width == image_.width && is_gapless(image_) && is_gapless(mask_) &&
                        is_gapless(other_);
    for_each_block(region, joined, most_elements, [&](const haarness_region& block) {
      mask_ ? add_block<true>(block, totals) : add_block<false>(block, totals);
    });
  }

 private:
  using V = Vector<T>;
  using Limits = std::numeric_limits<T>;
  static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::min();

  template <bool masked>
  void add_block(const haarness_region& block, Totals<T>& totals) const {
    uint32_t left = params_.wanted;
    const auto take = [&]<uint32_t flags>() {
      if ((left & flags) != flags) return;
      left &= ~flags;
      reduce<flags, masked>(block, totals);
    };
    if constexpr (masked) {
      totals.elements += count_unmasked(block);
    } else {
      totals.elements += block.width * block.height;
      constexpr uint32_t moments = HAARNESS_WANT_SUM | HAARNESS_WANT_SQUARES;
      take.template operator()<moments | HAARNESS_WANT_EXTREMES>();
      take.template operator()<moments>();
    }
    unrolled<6>([&](auto bit) { take.template operator()<1U << bit>(); });
  }

  int count_unmasked(const haarness_region& block) const {
    SumOf<uint8_t> count;
    for (int y = block.y; y < block.y + block.height; ++y) {
      for_each_step<lanes<uint8_t>>(block.width, [&, row = mask_[y] + block.x](int x, auto part) {
        count.add(xsimd::min(load(row + x, part), splat<uint8_t>(1)));
      });
    }
    return static_cast<int>(count.total());
  }

  // The lanes of which the mask has a byte that is not 0.
  HAARNESS_INLINE static auto counted(const uint8_t* mask, int count) {
    if constexpr (sizeof(T) == 1) {
      return load(mask, count) != V(T{0});
    } else if constexpr (sizeof(T) == 2) {
      return as<V>(load_widened(mask, count)) != V(T{0});
    } else {
      const I32 bytes = widen(load_widened(mask, count))[0];
      // As floats, small integers would be denormal.
      return as<V>(std::is_integral_v<T> ? bytes : bytes << 23) != V(T{0});
    }
  }

  // Calls visit(v, other, keep) for each vector. keep(v, fill) replaces the lanes that do not
  // count.
  template <bool masked, bool paired, class Visit>
  HAARNESS_INLINE void for_each_vector(const haarness_region& block, const Visit& visit) const {
    static constexpr auto all = [] {
      std::array<uint8_t, lanes<uint8_t>> ones{};
      ones.fill(1);
      return ones;
    }();
    // The processor's own prefetching looks only a short way ahead, and never down a narrow block.
    const bool is_narrow = block.width <= image_.width / 2 && block.height > 1;
    const size_t ahead_bytes = is_narrow ? 8 * image_.stride_bytes : 4096;
    const bool is_cached = image_.stride_bytes * image_.height <= (size_t{512} << 10U);
    for (int y = block.y; y < block.y + block.height; ++y) {
      const T* row = image_[y] + block.x;
      const T* other = paired ? other_[y] + block.x : row;
      const uint8_t* mask = masked ? mask_[y] + block.x : nullptr;
      for_each_step<lanes<T>>(block.width, [&](int x, auto count) HAARNESS_INLINED {
        const auto keep = [&](V v, T fill) HAARNESS_INLINED {
          if constexpr (masked) {
            // A whole load is quicker, wherever the mask's row has room for one.
            const int room = std::min(block.width - x, std::max(lanes<T>, lanes<int16_t>));
            return choose(counted(mask + x, room), v, V(fill));
          } else if constexpr (std::is_same_v<decltype(count), int>) {
            return choose(counted(all.data(), count), v, V(fill));
          } else {
            return v;
          }
        };
        if (!is_cached) {
          prefetch(row + x, ahead_bytes);
          if (paired) prefetch(other + x, ahead_bytes);
        }
        visit(load(row + x, count), load(other + x, count), keep);
      });
    }
  }

  template <uint32_t flags, bool masked>
  void reduce(const haarness_region& block, Totals<T>& totals) const {
    constexpr bool paired = (flags & (HAARNESS_WANT_DOT | HAARNESS_WANT_DIFFERENCE)) != 0;
    constexpr auto wants = [](uint32_t flag) { return (flags & flag) != 0; };
    SumOf<T> sum;
    ProductsOf<T> products;
    DistancesOf<T> distances;
    V least(highest);
    V most(lowest);
    const V low(static_cast<T>(params_.low));
    const V high(static_cast<T>(params_.high));
    for_each_vector<masked, paired>(
        block, [&](V v, [[maybe_unused]] V other, const auto& keep) HAARNESS_INLINED {
          // A short load fills with zeros already.
          const auto zeroed = [&](V any) { return masked ? keep(any, 0) : any; };
          if constexpr (wants(HAARNESS_WANT_SUM)) sum.add(zeroed(v));
          if constexpr (wants(HAARNESS_WANT_SQUARES | HAARNESS_WANT_DOT)) {
            products.add(zeroed(v), zeroed(other));
          }
          if constexpr (wants(HAARNESS_WANT_DIFFERENCE)) distances.add(zeroed(v), zeroed(other));
          if constexpr (wants(HAARNESS_WANT_EXTREMES)) {
            least = lower(keep(v, highest), least);
            most = higher(keep(v, lowest), most);
          }
          if constexpr (wants(HAARNESS_WANT_IN_RANGE)) {
            const V ones = choose(v >= low, choose(v <= high, V(T{1}), V(T{0})), V(T{0}));
            sum.add(keep(ones, 0));
          }
        });
    if constexpr (wants(HAARNESS_WANT_SUM)) totals.sum += sum.total();
    if constexpr (wants(HAARNESS_WANT_SQUARES)) totals.squares += products.total();
    if constexpr (wants(HAARNESS_WANT_DOT)) totals.dot += products.total();
    if constexpr (wants(HAARNESS_WANT_DIFFERENCE)) totals.difference += distances.total();
    if constexpr (wants(HAARNESS_WANT_IN_RANGE)) totals.in_range += static_cast<int>(sum.total());
    if constexpr (wants(HAARNESS_WANT_EXTREMES)) {
      if (totals.min.at < 0 || xsimd::any(least < V(totals.min.value))) {
        locate(block, fold(least, [](T a, T b) { return std::min(a, b); }), totals.min);
      }
      if (totals.max.at < 0 || xsimd::any(most > V(totals.max.value))) {
        locate(block, fold(most, [](T a, T b) { return std::max(a, b); }), totals.max);
      }
    }
  }

  // A NaN in `v` loses.
  HAARNESS_INLINE static V lower(V v, V best) {
    return std::is_integral_v<T> ? xsimd::min(v, best) : choose(v < best, v, best);
  }
  HAARNESS_INLINE static V higher(V v, V best) {
    return std::is_integral_v<T> ? xsimd::max(v, best) : choose(v > best, v, best);
  }

  template <class Pick>
  HAARNESS_INLINE static T fold(V v, const Pick& pick) {
    const auto each = lanes_of(v);
    T best = each[0];
    for (const T lane : each) best = pick(best, lane);
    return best;
  }

  // A block rarely holds a new extreme, and is searched for its position only then. If nothing in
  // the block counts, the value is not found.
  void locate(const haarness_region& block, T value, typename Totals<T>::Extreme& extreme) const {
    for (int y = block.y; y < block.y + block.height; ++y) {
      const T* row = image_[y] + block.x;
      for (int first = 0; first < block.width; first += lanes<T>) {
        if (!xsimd::any(load(row + first, block.width - first) == V(value))) continue;
        for (int x = first; x < std::min(first + lanes<T>, block.width); ++x) {
          if (row[x] != value || (mask_ && mask_[y][block.x + x] == 0)) continue;
          extreme = {value, y * image_.width + block.x + x};
          return;
        }
      }
    }
  }

  const haarness_stats_params& params_;
  sdk::Plane<const T> image_;
  Image mask_;
  sdk::Plane<const T> other_;
};

}  // namespace haarness::cpu
