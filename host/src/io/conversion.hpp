// Deep, raw and colour images, made in the same way from the samples of every kind of file.
#pragma once

#include <bit>
#include <memory>

#include "runtime/source.hpp"

namespace haarness {

class StoredSource : public Source {
 public:
  // In place of `read`. Valid until the next picture; U and V are needed only with `colour`.
  virtual const haarness_samples& read_samples(bool colour) = 0;
};

// The source itself where the options are the defaults, as it gives 8-bit gray in a single pass.
std::unique_ptr<Source> with_options(std::unique_ptr<StoredSource> source,
                                     const SourceOptions& options);

inline int bits_of(int white) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(white)));
}

}  // namespace haarness
