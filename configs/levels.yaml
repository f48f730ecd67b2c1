# Each frame's gray levels: their histogram, extremes, mean and deviation.
stages:
  - histogram: {bins: 256}
  - stats
