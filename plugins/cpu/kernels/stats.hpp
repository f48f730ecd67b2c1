// Each band keeps totals for the cells that it meets. They are merged in order, so that a sum of
// floats is always added up in the same way.
#pragma once

#include <memory>

#include "kernels/stats_block.hpp"

namespace haarness::cpu {

template <class T>
class Reduction {
 public:
  // `parts` cover the image in row order.
  Reduction(const sdk::Node& node, std::span<const haarness_region> parts)
      : node_(node), params_(node.params<haarness_stats_params>()), shape_(node.input_shape()) {
    for (const haarness_region& part : parts) {
      const int first_row = row_at(part.y);
      const size_t rows = row_at(part.y + part.height - 1) + 1 - first_row;
      parts_.push_back({first_row, std::vector<Totals<T>>(rows * params_.columns)});
    }
  }

  void clear(int part) { std::ranges::fill(parts_[part].cells, Totals<T>{}); }

  // `region` is the next piece of the part. Unless there is one cell, it is whole rows.
  void add(const sdk::HostValues& values, int part_index, const haarness_region& region) {
    const BlockReducer<T> reducer(node_, values);
    Part& part = parts_[part_index];
    if (params_.columns == 1 && params_.rows == 1) return reducer.add(region, part.cells[0]);
    for (int y = region.y; y < region.y + region.height;) {
      const int row = row_at(y);
      const int bottom =
          std::min(sdk::cell_start(row + 1, params_.rows, shape_.height), region.y + region.height);
      Totals<T>* cells = &part.cells[static_cast<size_t>(row - part.first_row) * params_.columns];
      for (int column = 0, left = 0; column < params_.columns; ++column) {
        const int right = sdk::cell_start(column + 1, params_.columns, shape_.width);
        reducer.add({left, y, right - left, bottom - y}, cells[column]);
        left = right;
      }
      y = bottom;
    }
  }

  void finish(const sdk::HostValues& values) {
    const auto result = values.plane<sdk::Sum<T>>(node_.output());
    const Part* above = nullptr;
    for (Part& part : parts_) {
      const int first_cell = part.first_row * params_.columns;
      for (int index = 0; index < std::ssize(part.cells); ++index) {
        const int in_above = above ? first_cell + index - above->first_row * params_.columns : 0;
        if (above && in_above < std::ssize(above->cells)) {
          merge(above->cells[in_above], part.cells[index]);
        }
        write(part.cells[index], result[first_cell + index]);
      }
      above = &part;
    }
  }

 private:
  struct Part {
    int first_row;
    std::vector<Totals<T>> cells;
  };

  int row_at(int y) const {
    return static_cast<int>(((y + int64_t{1}) * params_.rows - 1) / shape_.height);
  }

  static void merge(const Totals<T>& earlier, Totals<T>& later) {
    later.squares += earlier.squares;
    later.dot += earlier.dot;
    later.sum += earlier.sum;
    later.difference += earlier.difference;
    later.elements += earlier.elements;
    later.in_range += earlier.in_range;
    if (earlier.min.at < 0) return;
    if (later.min.at < 0 || earlier.min.value <= later.min.value) later.min = earlier.min;
    if (later.max.at < 0 || earlier.max.value >= later.max.value) later.max = earlier.max;
  }

  void write(const Totals<T>& totals, sdk::Sum<T>* fields) const {
    const auto put_wide = [&](int field, typename Totals<T>::Wide value) {
      fields[field] = static_cast<sdk::Sum<T>>(value);
      fields[field + 1] = 0;
      if constexpr (std::is_integral_v<T>) fields[field + 1] = static_cast<int64_t>(value >> 64);
    };
    const bool extremes = (params_.wanted & HAARNESS_WANT_EXTREMES) != 0;
    fields[HAARNESS_STAT_ELEMENTS] = totals.elements;
    fields[HAARNESS_STAT_SUM] = totals.sum;
    put_wide(HAARNESS_STAT_SUM_SQUARES, totals.squares);
    // Adding 0 turns -0 into +0.
    fields[HAARNESS_STAT_MIN] = totals.min.value + T{0};
    fields[HAARNESS_STAT_MAX] = totals.max.value + T{0};
    fields[HAARNESS_STAT_MIN_AT] = extremes ? totals.min.at : 0;
    fields[HAARNESS_STAT_MAX_AT] = extremes ? totals.max.at : 0;
    fields[HAARNESS_STAT_IN_RANGE] = totals.in_range;
    put_wide(HAARNESS_STAT_DOT, totals.dot);
    fields[HAARNESS_STAT_DIFFERENCE] = totals.difference;
  }

  sdk::Node node_;
  const haarness_stats_params& params_;
  haarness_shape shape_;
  std::vector<Part> parts_;
};

template <class T>
void plan_stats(const sdk::Node& node, Schedule& schedule) {
  const haarness_shape& shape = node.input_shape();
  const bool flat = shape.height == 1 && node.output_shape().height == 1;
  std::vector<haarness_region> parts;
  if (flat) {
    for (const Rows span : schedule.shares(shape.width, shape.width)) {
      parts.push_back({span.begin, 0, span.end - span.begin, 1});
    }
  } else {
    for (const Rows band : schedule.bands(node.input()))
      parts.push_back(whole_rows(band, shape.width));
  }
  const auto reduction = std::make_shared<Reduction<T>>(node, parts);
  sdk::HostValues& values = schedule.values();
  if (flat) {
    schedule.add_tasks(std::ssize(parts), [=, &values](int part, int /*thread*/) {
      reduction->clear(part);
      reduction->add(values, part, parts[part]);
    });
  } else {
    schedule.add_row_pass(node.input(), [=, &values, width = shape.width](const Chunk& chunk) {
      if (chunk.starts_band) reduction->clear(chunk.band);
      reduction->add(values, chunk.band, whole_rows(chunk.rows, width));
    });
  }
  schedule.add_finish([=, &values] { reduction->finish(values); });
}

}  // namespace haarness::cpu
