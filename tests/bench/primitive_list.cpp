#include "bench/primitive_list.hpp"

#include <opencv2/imgproc.hpp>

namespace haarness::bench {
namespace {

using cv::Mat;
using Inputs = Primitive::Inputs;
using Outputs = Primitive::Outputs;
using List = std::vector<Primitive>;

int sum_depth(haarness_type type) { return type == HAARNESS_U8 ? CV_32S : CV_64F; }
std::vector<Shape> same_shape(const Shape& input) { return {input}; }

void add_integrals(List& list, haarness_type type) {
  const char* names[] = {"integral", "integral + squares", "integral + squares + tilted"};
  for (int count = 1; count <= 3; ++count) {
    list.push_back({names[count - 1], type,
                    [count](const Engine& engine, Inputs in, Outputs out) {
                      engine.integral(in[0], {out[0], count > 1 ? out[1] : MutableView(),
                                              count > 2 ? out[2] : MutableView()});
                      return 0;
                    },
                    [count, depth = sum_depth(type)](const Mat* in, Mat* out) {
                      cv::integral(
                          in[0], out[0], count > 1 ? cv::_OutputArray(out[1]) : cv::_OutputArray(),
                          count > 2 ? cv::_OutputArray(out[2]) : cv::_OutputArray(), depth, CV_64F);
                    },
                    [count](const Shape& input) {
                      std::vector<Shape> shapes{table_shape(input, Table::sum),
                                                table_shape(input, Table::squares),
                                                table_shape(input, Table::tilted)};
                      shapes.resize(count);
                      return shapes;
                    }});
  }
}

template <class Theirs>
void add_stats(List& list, const char* name, haarness_type type, Want want, Theirs theirs) {
  const bool paired = want == Want::dot || want == Want::difference;
  const auto ours = [=](const Engine& engine, Inputs in, Outputs /*out*/) {
    const Stats stats = engine.stats(
        in[0], {.want = want, .other = paired ? in[1] : View(), .low = 50, .high = 180});
    if (want == Want::extremes) return static_cast<double>(stats.min_at[0] + stats.max_at[1]);
    if (want == Want::in_range) return static_cast<double>(stats.in_range);
    if (paired) return (want == Want::dot ? stats.dot : stats.difference).value();
    return want == Want::sum ? stats.mean : stats.stddev;
  };
  list.push_back({name, type, ours, theirs, {}, paired ? 2 : 1});
}

void add_reductions(List& list, haarness_type type) {
  add_stats(list, "sum", type, Want::sum, [](const Mat* in, Mat*) { cv::sum(in[0]); });
  add_stats(list, "mean and deviation", type, Want::deviation, [](const Mat* in, Mat*) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(in[0], mean, deviation);
  });
  add_stats(list, "min and max", type, Want::extremes, [](const Mat* in, Mat*) {
    cv::Point min_at;
    cv::Point max_at;
    cv::minMaxLoc(in[0], nullptr, nullptr, &min_at, &max_at);
  });
  add_stats(list, "count in range", type, Want::in_range, [](const Mat* in, Mat* out) {
    cv::inRange(in[0], 50, 180, out[0]);
    cv::countNonZero(out[0]);
  });
  add_stats(list, "dot", type, Want::dot, [](const Mat* in, Mat*) { in[0].dot(in[1]); });
  add_stats(list, "difference", type, Want::difference,
            [](const Mat* in, Mat*) { cv::norm(in[0], in[1], cv::NORM_L1); });
  list.push_back({"difference, 8x8 cells",
                  type,
                  [](const Engine& engine, Inputs in, Outputs /*out*/) {
                    return engine
                        .grid_stats(in[0], {8, 8}, {.want = Want::difference, .other = in[1]})[9]
                        .difference.value();
                  },
                  [](const Mat* in, Mat*) {
                    const cv::Size cell = in[0].size() / 8;
                    for (int i = 0; i < 64; ++i) {
                      const cv::Rect part({i % 8 * cell.width, i / 8 * cell.height}, cell);
                      cv::norm(in[0](part), in[1](part), cv::NORM_L1);
                    }
                  },
                  {},
                  2});
  for (const bool rows : {true, false}) {
    list.push_back({rows ? "row sums" : "column sums", type,
                    [rows](const Engine& engine, Inputs in, Outputs out) {
                      engine.projections(in[0], rows ? out[0] : MutableView(),
                                         rows ? MutableView() : out[0]);
                      return 0;
                    },
                    [=](const Mat* in, Mat* out) {
                      cv::reduce(in[0], out[0], rows ? 1 : 0, cv::REDUCE_SUM, sum_depth(type));
                    },
                    [=](const Shape& input) {
                      return std::vector<Shape>{{type == HAARNESS_F32 ? HAARNESS_F64 : HAARNESS_I64,
                                                 rows ? input.height : input.width, 1}};
                    }});
    if (type == HAARNESS_I32) list.back().theirs = {};
  }
}

void add_histogram(List& list, haarness_type type, int bins, bool masked) {
  const int high = type == HAARNESS_U8 ? 256 : 65536;
  list.push_back(
      {"histogram, " + std::to_string(bins) + (masked ? " bins, masked" : " bins"), type,
       [=](const Engine& engine, Inputs in, Outputs out) {
         engine.histogram(in[0], out[0],
                          {.bins = bins, .range = Range{0, high}, .mask = masked ? in[1] : View()});
         return 0;
       },
       [=](const Mat* in, Mat* out) {
         const int channel = 0;
         const float range[] = {0, static_cast<float>(high)};
         const float* ranges = range;
         cv::calcHist(in, 1, &channel, masked ? in[1] : Mat(), out[0], 1, &bins, &ranges);
       },
       [=](const Shape&) { return std::vector<Shape>{{HAARNESS_I32, bins, 1}}; }, masked ? 2 : 1});
}

void add_image_ops(List& list) {
  list.push_back({"equalize", HAARNESS_U8,
                  [](const Engine& engine, Inputs in, Outputs out) {
                    return engine.equalize(in[0], out[0]), 0;
                  },
                  [](const Mat* in, Mat* out) { cv::equalizeHist(in[0], out[0]); }, same_shape});
  list.push_back(
      {"clahe", HAARNESS_U8,
       [](const Engine& engine, Inputs in, Outputs out) {
         return engine.clahe(in[0], out[0], 2), 0;
       },
       [clahe = cv::createCLAHE(2)](const Mat* in, Mat* out) { clahe->apply(in[0], out[0]); },
       same_shape});
  list.push_back(
      {"resize to 2/3", HAARNESS_U8,
       [](const Engine& engine, Inputs in, Outputs out) { return engine.resize(in[0], out[0]), 0; },
       [](const Mat* in, Mat* out) {
         cv::resize(in[0], out[0], in[0].size() * 2 / 3, 0, 0, cv::INTER_LINEAR_EXACT);
       },
       [](const Shape& input) {
         return std::vector<Shape>{{HAARNESS_U8, input.width * 2 / 3, input.height * 2 / 3}};
       }});
  list.push_back({"regions, 8x8 cells", HAARNESS_U8,
                  [](const Engine& engine, Inputs in, Outputs /*out*/) {
                    return engine.regions(in[0], Size{8, 8})[9].variance;
                  },
                  [](const Mat* in, Mat*) {
                    const cv::Size cell = in[0].size() / 8;
                    cv::Scalar mean;
                    cv::Scalar deviation;
                    for (int i = 0; i < 64; ++i) {
                      cv::meanStdDev(in[0]({{i % 8 * cell.width, i / 8 * cell.height}, cell}), mean,
                                     deviation);
                    }
                  }});
  const HaarFeature edge = HaarFeature::standard(HaarKind::two_x, {24, 24});
  list.push_back({"haar_features, a map", HAARNESS_U8,
                  [=](const Engine& engine, Inputs in, Outputs out) {
                    return engine.haar_features(in[0], edge, out[0]), 0;
                  },
                  [](const Mat* in, Mat* out) {
                    cv::integral(in[0], out[0], CV_32S);
                    const auto at = [&](int x, int y) {
                      return out[0]({x, y, in[0].cols - 23, in[0].rows - 23});
                    };
                    cv::subtract(at(24, 24), at(24, 0), out[1]);
                    out[1] += at(0, 24);
                    out[1] -= at(0, 0);
                    cv::subtract(at(12, 24), at(12, 0), out[2]);
                    cv::addWeighted(out[1], 1, out[2], -2, 0, out[3], CV_64F);
                  },
                  [=](const Shape& input) { return std::vector{edge.response_shape(input)}; }});
}

}  // namespace

std::vector<Primitive> primitive_list() {
  List list;
  add_histogram(list, HAARNESS_U8, 256, false);
  add_histogram(list, HAARNESS_U8, 256, true);
  for (const int bins : {256, 1000, 65536}) add_histogram(list, HAARNESS_U16, bins, false);
  add_image_ops(list);
  for (const auto type : {HAARNESS_U8, HAARNESS_U16, HAARNESS_F32}) add_integrals(list, type);
  for (const auto type : {HAARNESS_U8, HAARNESS_U16, HAARNESS_I32, HAARNESS_F32}) {
    add_reductions(list, type);
  }
  return list;
}

}  // namespace haarness::bench
