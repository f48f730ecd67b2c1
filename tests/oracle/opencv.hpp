// OpenCV's answers, in this project's types.
#pragma once

#include <opencv2/objdetect.hpp>

#include <algorithm>
#include <vector>

#include "cascade/search.hpp"

namespace haarness::test {

// Shares the array's memory.
inline cv::Mat as_mat(const Array& array, int type = CV_8U) {
  return {array.shape().height, array.shape().width, type, array.buffer().data};
}

// Counts or scores that are left empty are 0.
inline std::vector<Detection> sorted_boxes(const std::vector<cv::Rect>& rects,
                                           std::vector<int> counts, std::vector<double> scores) {
  counts.resize(rects.size());
  scores.resize(rects.size());
  std::vector<Detection> boxes;
  boxes.reserve(rects.size());
  for (size_t i = 0; i < rects.size(); ++i) {
    boxes.push_back(
        {rects[i].y, rects[i].x, rects[i].width, rects[i].height, counts[i], scores[i]});
  }
  std::ranges::sort(boxes);
  return boxes;
}

// Sorted, with every score 0.
inline std::vector<Detection> opencv_boxes(cv::CascadeClassifier& classifier, const Array& image,
                                           const SearchOptions& options) {
  std::vector<cv::Rect> rects;
  std::vector<int> counts;
  classifier.detectMultiScale(as_mat(image), rects, counts, options.scale_factor,
                              options.min_neighbors, 0,
                              {options.min_size.width, options.min_size.height},
                              {options.max_size.width, options.max_size.height});
  return sorted_boxes(rects, counts, {});
}

inline std::vector<Detection> without_scores(std::vector<Detection> boxes) {
  for (Detection& box : boxes) box.score = 0;
  return boxes;
}

}  // namespace haarness::test
