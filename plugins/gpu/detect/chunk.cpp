// A warp reads one corner of each lane's stump in each of nine rounds. A round takes as long as its
// fullest bank has different words to give. Which those are is the same for every window.
#include <algorithm>
#include <array>

#include "detect/stumps.hpp"

namespace haarness::gpu {
namespace {

// The words that one round reads.
class Round {
 public:
  // Grows steeply with the depth of the bank, and is free for a word that another lane reads too.
  int price(const Corner& corner, int limit) const {
    if (corner.weight == 0) return 0;
    const std::vector<Word>& bank = banks_[bank_of(corner)];
    if (std::ranges::count(bank, corner.offset_bytes, &Word::offset_bytes) != 0) return -1;
    const int excess = static_cast<int>(bank.size()) + 1 - limit;
    return excess > 0 ? 64 * excess : 0;
  }

  void add(const Corner& corner, int readers) {
    if (corner.weight == 0) return;
    std::vector<Word>& bank = banks_[bank_of(corner)];
    auto word = std::ranges::find(bank, corner.offset_bytes, &Word::offset_bytes);
    if (word == bank.end()) word = bank.insert(word, {corner.offset_bytes, 0});
    word->readers += readers;
    if (word->readers == 0) bank.erase(word);
  }

  int depth() const { return std::ranges::max(banks_, {}, &std::vector<Word>::size).size(); }

  // A word that an idle lane can read for nothing.
  u32 free_offset() const {
    const auto bank = std::ranges::find_if(banks_, [](const auto& b) { return !b.empty(); });
    return bank == banks_.end() ? 0 : bank->front().offset_bytes;
  }

 private:
  struct Word {
    u32 offset_bytes;
    int readers;
  };
  static int bank_of(const Corner& corner) { return corner.offset_bytes / 4 % warp_size; }

  std::array<std::vector<Word>, warp_size> banks_;
};

using Lane = std::array<Corner, stump_corners>;

class Schedule {
 public:
  explicit Schedule(std::span<const Stump> stumps) : lanes_(stumps.size()) {
    for (size_t i = 0; i < stumps.size(); ++i) {
      std::ranges::copy(stumps[i].corners, lanes_[i].begin());
      add(lanes_[i], 1);
    }
  }

  // Swaps corners within lanes, so that the last `deep_rounds` have two words in a bank at most and
  // the others one. Swaps that cost nothing are made too, which frees corners that block others.
  void improve(int deep_rounds) {
    const auto price = [&](const Corner& corner, int round) {
      return rounds_[round].price(corner, round < stump_corners - deep_rounds ? 1 : 2);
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
      std::ranges::fill(chunk.corners[round], rounds_[round].free_offset());
      for (size_t lane = 0; lane < lanes_.size(); ++lane) {
        const auto [offset_bytes, weight] = lanes_[lane][round];
        if (weight == 0) continue;
        chunk.corners[round][lane] = static_cast<u32>(weight) << corner_offset_bits | offset_bytes;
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
    for (int sweep = 0; sweep < sweeps; ++sweep) {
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
