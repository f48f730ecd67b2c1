// One pass equalises each tile's histogram into a table of levels. A second blends, for each pixel,
// the tables of the four tiles around it. Between four tile centres those stay the same, so they
// are merged into one table of 32-bit entries, and a pixel takes one look-up.
#pragma once

#include <haarness/sdk/clahe.hpp>

#include "kernels/equalize.hpp"

namespace haarness::cpu {

class Clahe {
 public:
  Clahe(const sdk::Node& node, size_t workers)
      : params_(node.params<haarness_clahe_params>()),
        tiles_(static_cast<size_t>(params_.columns) * params_.rows),
        shares_(round_up(node.input_shape().width, lanes<uint8_t>)),
        span_ends_(params_.columns + 1),
        workers_(workers) {
    for (int x = 0; x < node.input_shape().width; ++x) {
      const sdk::TilePlace place = sdk::tile_place(x, params_.tile_width);
      shares_[x] = place.share;
      span_ends_[place.before + 1] = x + 1;
    }
    for (Worker& worker : workers_) {
      worker.merged.resize(span_ends_.size());
      worker.looked_up.resize(shares_.size());
    }
  }

  void equalize_tiles(const Image& image, Rows tiles, int worker) {
    for (int tile = tiles.begin; tile < tiles.end; ++tile) {
      LevelCounts counts = count_tile(image, tile, workers_[worker].counter);
      if (params_.clip > 0) clip(counts);
      tiles_[tile] = cumulative_levels(counts, params_.tile_width * params_.tile_height);
    }
  }

  void blend_rows(const Image& image, const Chunk& chunk, const sdk::Plane<uint8_t>& result) {
    Worker& worker = workers_[chunk.band];
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      const sdk::TilePlace place = sdk::tile_place(y, params_.tile_height);
      if (std::exchange(worker.merged_row, place.before) != place.before ||
          (chunk.starts_band && y == chunk.rows.begin)) {
        merge_tables(place.before, worker.merged);
      }
      const uint8_t* pixels = image[y];
      uint32_t* __restrict entries = worker.looked_up.data();
      for (int span = 0, x = 0; x < image.width; ++span) {
        const uint32_t* table = worker.merged[span].data();
#pragma GCC unroll 8
        for (const int end = span_ends_[span]; x < end; ++x) entries[x] = table[pixels[x]];
      }
      blend_row(entries, place.share, image.width, result[y]);
    }
  }

 private:
  using Merged = std::array<uint32_t, 256>;
  struct Worker {
    ByteCounter counter;
    std::vector<Merged> merged;  // for each span between tile centres
    int merged_row = 0;
    AlignedVector<uint32_t> looked_up;
  };

  LevelCounts count_tile(const Image& image, int tile, ByteCounter& counter) const {
    const int left = tile % params_.columns * params_.tile_width;
    const int top = tile / params_.columns * params_.tile_height;
    // For a small tile, emptying the counter would take longer than counting one by one.
    const bool small = params_.tile_width * params_.tile_height < 1024;
    const int run = small ? 0 : std::clamp(image.width - left, 0, params_.tile_width);
    LevelCounts counts{};
    for (int y = top; y < top + params_.tile_height; ++y) {
      const uint8_t* row = image[sdk::mirrored(y, image.height)];
      if (run > 0) counter.add(row + left, run, counts.data());
      for (int x = left + run; x < left + params_.tile_width; ++x) {
        ++counts[row[sdk::mirrored(x, image.width)]];
      }
    }
    if (!small) counter.flush(counts.data());
    return counts;
  }

  void clip(LevelCounts& counts) const {
    const int most = params_.clip;
    int excess = 0;
    for (const int count : counts) excess += std::max(count - most, 0);
    for (int& count : counts) count = std::min(count, most) + excess / 256;
    const int remainder = excess % 256;
    for (int i = 0, step = 256 / std::max(remainder, 1); i < remainder; ++i) ++counts[i * step];
  }

  void merge_tables(int row_before, std::vector<Merged>& merged) const {
    const auto tile = [&](int column, int row) {
      return tiles_[std::clamp(row, 0, params_.rows - 1) * params_.columns +
                    std::clamp(column, 0, params_.columns - 1)]
          .data();
    };
    for (int span = 0; span <= params_.columns; ++span) {
      const uint8_t* corners[] = {tile(span - 1, row_before), tile(span, row_before),
                                  tile(span - 1, row_before + 1), tile(span, row_before + 1)};
      auto* __restrict bytes = reinterpret_cast<uint8_t*>(merged[span].data());
      for (size_t level = 0; level < 256; ++level) {
        unrolled<4>([&](int corner) { bytes[4 * level + corner] = corners[corner][level]; });
      }
    }
  }

  void blend_row(const uint32_t* entries, float lower_share, int width, uint8_t* row) const {
    const float* shares = shares_.data();
    const auto blend = [](F32 a, F32 b, F32 share) { return a * (F32(1.F) - share) + b * share; };
    for_each_step<lanes<uint8_t>>(width, [&](int first, auto count) HAARNESS_INLINED {
      std::array<I32, 4> parts;
      unrolled<4>([&](int part) HAARNESS_INLINED {
        const int x = first + part * lanes<int32_t>;
        const auto corner = [&](int index) {
          return xsimd::to_float(as<I32>(load(entries + x) >> (8 * index)) & I32(255));
        };
        const F32 upper = blend(corner(0), corner(1), load(shares + x));
        const F32 lower = blend(corner(2), corner(3), load(shares + x));
        parts[part] = xsimd::nearbyint_as_int(blend(upper, lower, F32(lower_share)));
      });
      store(row + first, count, narrow_unsigned(parts));
    });
  }

  const haarness_clahe_params& params_;
  std::vector<LevelTable> tiles_;
  AlignedVector<float> shares_;  // of the tile to the right, for each column
  std::vector<int> span_ends_;
  std::vector<Worker> workers_;
};

inline void plan_clahe(const sdk::Node& node, Schedule& schedule) {
  const auto& params = node.params<haarness_clahe_params>();
  const int tiles = params.columns * params.rows;
  const std::vector<Rows> shares =
      schedule.shares(tiles, tiles * (int64_t{params.tile_width} * params.tile_height + 256));
  const auto clahe =
      std::make_shared<Clahe>(node, std::max(shares.size(), schedule.bands(node.input()).size()));
  sdk::HostValues& values = schedule.values();
  schedule.add_tasks(std::ssize(shares), [=, &values](int share, int /*thread*/) {
    clahe->equalize_tiles(values.plane<const uint8_t>(node.input()), shares[share], share);
  });
  schedule.add_row_pass(node.input(), [=, &values](const Chunk& chunk) {
    clahe->blend_rows(values.plane<const uint8_t>(node.input()), chunk,
                      values.plane<uint8_t>(node.output()));
  });
}

}  // namespace haarness::cpu
