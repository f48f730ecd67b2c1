// A warp reads one corner of each lane's stump in each of nine rounds. A round takes as long as its
// fullest bank has different words to give. Which those are is the same for every window.
#include <algorithm>
#include <array>
#include <map>

#include "detect/stumps.hpp"

namespace haarness::gpu {
namespace {

// A corner, numbered so that those at the same word have the same number. Without weight it is an
// idle lane's, and reads nothing.
struct Read : Corner {
  int word = 0;
  int bank() const { return static_cast<int>(offset_bytes / sizeof(u32) % warp_size); }
};

// The words that one round reads.
class Round {
 public:
  // Grows steeply with the depth of the bank, and is free for a word that another lane reads too.
  int price(const Read& read, int limit) const {
    if (read.weight == 0) return 0;
    return readers_[read.word] != 0 ? -1 : 64 * std::max(depths_[read.bank()] + 1 - limit, 0);
  }

  void add(const Read& read, int readers) {
    if (read.weight == 0) return;
    const bool was_read = readers_[read.word] != 0;
    readers_[read.word] += readers;
    depths_[read.bank()] += (readers_[read.word] != 0) - was_read;
  }

  int depth() const { return std::ranges::max(depths_); }

 private:
  std::array<int, size_t{warp_size} * stump_corners> readers_{};
  std::array<int, warp_size> depths_{};
};

using Lane = std::array<Read, stump_corners>;

class Schedule {
 public:
  explicit Schedule(std::span<const Stump> stumps) : lanes_(stumps.size()) {
    std::map<u32, int> words;
    for (size_t i = 0; i < stumps.size(); ++i) {
      std::ranges::transform(stumps[i].corners, lanes_[i].begin(), [&](const Corner& corner) {
        return Read{corner, words.emplace(corner.offset_bytes, words.size()).first->second};
      });
      add(lanes_[i], 1);
    }
  }

  // Swaps corners within lanes, so that the last `deep_rounds` have two words in a bank at most and
  // the others one. Swaps that cost nothing are made too, which frees corners that block others.
  void improve(int deep_rounds) {
    const auto price = [&](const Read& read, int round) {
      return rounds_[round].price(read, round < stump_corners - deep_rounds ? 1 : 2);
    };
    for (Lane& lane : lanes_) {
      add(lane, -1);
      for (int a = 0; a < stump_corners; ++a) {
        for (int b = a + 1; b < stump_corners; ++b) {
          if (price(lane[a], b) + price(lane[b], a) <= price(lane[a], a) + price(lane[b], b)) {
            std::swap(lane[a], lane[b]);
          }
        }
      }
      add(lane, 1);
    }
  }

  int cycles() const {
    int total = 0;
    for (const Round& round : rounds_) total += round.depth();
    return total;
  }

  void write(Chunk& chunk) const {
    for (int round = 0; round < stump_corners; ++round) {
      // Idle lanes read, with weight 0, a word that is read anyway.
      const auto busy = [round](const Lane& lane) { return lane[round].weight != 0; };
      const auto first = std::ranges::find_if(lanes_, busy);
      std::ranges::fill(chunk.corners[round],
                        first == lanes_.end() ? 0 : (*first)[round].offset_bytes);
      for (size_t lane = 0; lane < lanes_.size(); ++lane) {
        if (!busy(lanes_[lane])) continue;
        const Read& read = lanes_[lane][round];
        chunk.corners[round][lane] =
            static_cast<u32>(read.weight) << corner_offset_bits | read.offset_bytes;
      }
    }
  }

 private:
  void add(const Lane& lane, int readers) {
    for (int round = 0; round < stump_corners; ++round) rounds_[round].add(lane[round], readers);
  }

  std::vector<Lane> lanes_;
  std::array<Round, stump_corners> rounds_;
};

}  // namespace

Chunk make_chunk(std::span<const Stump> stumps) {
  constexpr int sweeps = 4;
  Chunk chunk{};
  Schedule schedule(stumps);
  int best = schedule.cycles();
  schedule.write(chunk);
  for (int deep_rounds = 0; stump_corners + deep_rounds < best; ++deep_rounds) {
    for (int sweep = 0; sweep < sweeps && stump_corners + deep_rounds < best; ++sweep) {
      schedule.improve(deep_rounds);
      if (schedule.cycles() >= best) continue;
      best = schedule.cycles();
      schedule.write(chunk);
    }
  }
  for (size_t lane = 0; lane < stumps.size(); ++lane) {
    chunk.thresholds[lane] = stumps[lane].threshold;
    chunk.votes[lane] = stumps[lane].vote;
  }
  return chunk;
}

}  // namespace haarness::gpu
