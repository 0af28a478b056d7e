#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "core/codec/step_reader.h"
#include "reel/frame.h"

namespace reel::test {

// Every type of field and every kind of change, with awkward values, from a seed. Two
// entities move by laws, so that the codec has something to learn.
class RandomMatch final : public StepReader {
 public:
  RandomMatch(uint64_t seed, int steps);

  const MatchHeader& header() const override { return header_; }
  absl::StatusOr<bool> Next(Step& step) override;

 private:
  uint64_t Below(uint64_t bound) { return random_() % bound; }
  uint64_t NextWord(FieldType type, uint64_t old);
  std::string NextText(FieldType type);
  void Change(Delta& delta, EntityId id, FieldId field);
  Event NextEvent();
  void Move(Delta& delta, EntityId id, Tick gap);

  std::mt19937_64 random_;
  int steps_;
  MatchHeader header_;
  Frame frame_;
};

}  // namespace reel::test
