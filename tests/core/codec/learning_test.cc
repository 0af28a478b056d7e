// The codec finds structure in the data, with no help from names or roles.
#include <cmath>
#include <functional>
#include <random>

#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace reel::test {
namespace {

class Learning : public testing::Test {
 protected:
  // What each entity costs a tick, in bits, in the fourth window. `step` sets one entity's fields.
  double Bits(const std::function<void(Delta&, EntityId, Tick)>& step) {
    constexpr Tick kWindow = 300;
    constexpr EntityId kEntities = 8;
    Tape tape;
    Recorder recorder({.id = "m", .tick_rate = 30, .schema = schema}, tape.NewSink(),
                      {.writer = 1});
    for (Tick tick = 0; tick < 4 * kWindow; ++tick) {
      for (EntityId id = 0; id < kEntities; ++id) step(recorder.On(kMainTrack), id, tick);
      Must(recorder.Commit(tick));
    }
    Must(recorder.Flush());
    double bytes = 0;
    for (const Chunk& chunk : tape.chunks) {
      if (chunk.envelope.window == 3 * kWindow) bytes += chunk.payload.size();
    }
    return 8 * bytes / (kWindow * kEntities);
  }

  int Byte() { return static_cast<int>(random() % 256) - 128; }

  Schema schema;
  Field<float> a = schema.Add<float>("c", "a");
  Field<float> b = schema.Add<float>("c", "b");
  Field<double> d = schema.Add<double>("c", "d");
  Field<int64_t> i = schema.Add<int64_t>("c", "i");
  Field<std::vector<float>> list = schema.Add<std::vector<float>>("c", "list");
  std::mt19937_64 random{1};
  std::array<float, 8> kept{};
};

// Eight bits are the least that a random byte can cost; a float would cost some twenty-six.
constexpr double kAByteAndALittle = 10.5;

TEST_F(Learning, AFloatThatIsAMultipleOfAStepCostsWhatItsCountDoes) {
  for (const float step : {1.0F, 0.0125F, 360.0F / 65536}) {
    EXPECT_LT(Bits([&](Delta& delta, EntityId id, Tick) {
                kept[id] += Byte();
                delta.Set(id, a, kept[id] * step);
              }),
              kAByteAndALittle)
        << step;
  }
  EXPECT_LT(Bits([&](Delta& delta, EntityId id, Tick) {
              kept[id] += Byte();
              delta.Set(id, d, kept[id] / 100.0);
            }),
            kAByteAndALittle);
}

TEST_F(Learning, OneFieldPredictsAnother) {
  const double bits = Bits([&](Delta& delta, EntityId id, Tick) {
    const int speed = Byte();
    delta.Set(id, a, speed);
    kept[id] += 3.0F * speed;
    delta.Set(id, b, kept[id]);
  });
  EXPECT_LT(bits, kAByteAndALittle);
}

TEST_F(Learning, ACopyOfAnotherFieldOrEntityIsNearlyFree) {
  int64_t shared = 0;
  const double bits = Bits([&](Delta& delta, EntityId id, Tick) {
    if (id == 0) shared = static_cast<int64_t>(random() >> 32);
    delta.Set(id, i, shared);
    delta.Set(id, a, kept[id]);
    kept[id] = Byte();
    delta.Set(id, b, kept[id]);
  });
  EXPECT_LT(bits, kAByteAndALittle + 32.0 / 8);
}

TEST_F(Learning, AFewAwkwardValuesCostWhatTheChoiceDoes) {
  EXPECT_LT(Bits([&](Delta& delta, EntityId id, Tick) {
              delta.Set(id, d, std::exp(random() % 16 + 0.1));
            }),
            5.5);
}

TEST_F(Learning, AListIsPredictedElementByElement) {
  const double bits = Bits([&](Delta& delta, EntityId id, Tick tick) {
    std::vector<float> elements(20, 7);
    for (int k = 0; k < 10; ++k) elements[k] = static_cast<float>(tick * (k + 1) + id);
    delta.Set(id, list, elements);
  });
  EXPECT_LT(bits, 3);
}

}  // namespace
}  // namespace reel::test
