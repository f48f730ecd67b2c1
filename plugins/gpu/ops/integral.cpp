#include <haarness/sdk/arrays.hpp>

#include "op.hpp"

namespace haarness::gpu {
namespace {

class Integral : public Op {
 public:
  Integral(const sdk::Node& node, const Uploader& /*upload*/)
      : input_(node.input()),
        bands_(divide_up(node.input_shape().height, band_rows)),
        padded_width_(round_up(node.input_shape().width, stripe_columns)) {
    for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
      outputs_[table] = node.output(table);
      if (wanted(table) && table != HAARNESS_TABLE_SQUARES) sums_ = node.output_shape(table);
    }
  }

  ScratchBytes scratch_bytes() const override {
    const bool hidden_sums = wanted(HAARNESS_TABLE_TILTED) && !wanted(HAARNESS_TABLE_SUM);
    return {sizeof(u64) * padded_width_ * (bands_ + stripe_slices),
            hidden_sums ? sdk::row_bytes(sums_) * sums_.height : 0};
  }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const auto view = [&](int table) { return bindings.values[outputs_[table]]; };
    const auto integrate = [&](const char* program, const View& table, bool squared) {
      const View& image = bindings.values[input_];
      void* above = bindings.scratch[0];
      const auto arguments =
          bytes_of(IntegralArguments{image.rows, table.rows, squared,
                                     divide_up(bands_, stripe_slices), padded_width_, bands_});
      const size_t stripes = padded_width_ / stripe_columns;
      launches.push_back({program, "sum_columns", stripes, {image.memory, above}, arguments});
      launches.push_back({program,
                          "integrate_bands",
                          size_t(bands_),
                          {image.memory, above, table.memory},
                          arguments});
      launches.back().starts_early = true;
    };

    if (wanted(HAARNESS_TABLE_SQUARES)) integrate("integral64", view(HAARNESS_TABLE_SQUARES), true);
    if (!wanted(HAARNESS_TABLE_SUM) && !wanted(HAARNESS_TABLE_TILTED)) return;

    const char* program = sums_.type == HAARNESS_I32 ? "integral32" : "integral64";
    const View sums =
        wanted(HAARNESS_TABLE_SUM)
            ? view(HAARNESS_TABLE_SUM)
            : View{bindings.scratch[1], {0, sdk::row_bytes(sums_), sums_.width, sums_.height}};
    integrate(program, sums, false);
    if (!wanted(HAARNESS_TABLE_TILTED)) return;

    const View tilted = view(HAARNESS_TABLE_TILTED);
    const size_t groups = divide_up(size_t(sums_.width) + sums_.height - 1, group_size);
    for (const char* kernel : {"tilt_left", "tilt_right"}) {
      launches.push_back({program,
                          kernel,
                          groups,
                          {sums.memory, tilted.memory},
                          bytes_of(Transform{sums.rows, tilted.rows})});
    }
  }

 private:
  bool wanted(int table) const { return outputs_[table] != HAARNESS_ABSENT; }

  int input_;
  int bands_;
  int padded_width_;
  std::array<int, HAARNESS_TABLE_COUNT> outputs_{};
  haarness_shape sums_{};  // of the upright and the tilted table
};

}  // namespace

const OpKind integral_op{HAARNESS_OP_INTEGRAL, 3e-11, make_op<Integral>};

}  // namespace haarness::gpu
