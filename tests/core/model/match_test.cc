#include "core/base/text.h"
#include "core/model/ledger.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace reel::test {
namespace {

TEST(Schema, NamesTheFieldThatIsWrong) {
  const auto fault = [](FieldSpec field) {
    Schema schema;
    schema.Add<float>("body", "x");
    schema.AddField("body", std::move(field));
    return Failure(schema.Validate());
  };
  EXPECT_EQ(fault({"y"}), "");
  EXPECT_EQ(fault({"x"}), "field \"body.x\": it is declared twice");
  EXPECT_THAT(fault({""}), HasSubstr("its name is empty"));
  EXPECT_THAT(fault({"y", FieldType::kFloat, false, {.wrap = 360}}), HasSubstr("\"wrap\""));
  EXPECT_THAT(fault({"y", FieldType::kString, false, {.scale = 2}}), HasSubstr("\"scale\""));
  EXPECT_THAT(fault({"y", FieldType::kInt, false, {.step = 2}}), HasSubstr("\"step\""));
  EXPECT_THAT(fault({"y", FieldType::kString, false, {.role = Role::kYaw}}), HasSubstr("\"yaw\""));
  EXPECT_THAT(fault({"y", FieldType::kFloat, false, {.blend = Blend::kRotation}}),
              HasSubstr("list"));
}

TEST(Schema, CopiesAreIndependent) {
  Schema copy = duel.schema;
  copy.Add<bool>("body", "crouched");
  EXPECT_TRUE(copy.FindField("body", "crouched"));
  EXPECT_FALSE(duel.schema.FindField("body", "crouched"));
}

TEST(Header, SurvivesPacking) {
  MatchHeader header = RandomMatch(1, 0).header();
  header.game = "g";
  header.map = "m";
  header.map_version = "v";
  header.build = "b";
  header.start_ms = 5;
  header.tags = {{"mode", "ctf"}};
  header.origin = "o";
  EXPECT_EQ(Must(UnpackHeader(PackHeader(header))), header);
}

TEST(Header, CountsTicksWithoutRoundingErrors) {
  EXPECT_EQ(MatchHeader{.tick_rate = 30}.TicksIn(4.1), 123);
  EXPECT_EQ(MatchHeader{.tick_rate = 62.5}.TicksIn(1), 62);
  EXPECT_EQ(MatchHeader{.tick_rate = 60}.TicksIn(1e300), kMaxTick);
}

TEST(Text, CannotDriveATerminal) {
  EXPECT_EQ(Printable("é\x1b[2J\xC2\x9B\xFF"), "é\\x1b[2J\\xc2\\x9b\\xff");
  EXPECT_TRUE(IsUtf8("a日🎯"));
  for (const char* bad : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE6\x97"}) {
    EXPECT_FALSE(IsUtf8(bad));
  }
}

class Chunks : public testing::Test {
 protected:
  void SetUp() override { Duel().Record(tape.NewSink(), {0, 599}, {Duel::Kill(50)}); }

  v1::Run FirstRun() {
    RunBuilder builder;
    for (size_t i = 0; builder.CanAdd(tape.chunks[i]); ++i) builder.Add(tape.chunks[i]);
    return builder.Finish();
  }

  Tape tape;
};

TEST_F(Chunks, AWindowPacksIntoOneRunAndBack) {
  std::vector<Chunk> chunks;
  ASSERT_OK(UnpackRun(FirstRun(), chunks));
  EXPECT_EQ(chunks.back().envelope.last_tick, 199);
  EXPECT_TRUE(std::ranges::equal(chunks, std::span(tape.chunks).first(chunks.size())));
}

TEST_F(Chunks, NoChangeToARunGoesUnnoticed) {
  const std::string bytes = FirstRun().SerializeAsString();
  std::vector<Chunk> sound;
  ASSERT_OK(UnpackRun(FirstRun(), sound));
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 1 << i % 8;
    v1::Run run;
    std::vector<Chunk> chunks;
    if (ParseQuietly(damaged, run) && UnpackRun(run, chunks).ok()) {
      EXPECT_EQ(chunks, sound) << i;
    }
  }
}

TEST_F(Chunks, OnlyLostTicksAreAGap) {
  v1::Ledger ledger = NewLedger();
  for (const Chunk& chunk : tape.chunks) {
    if (chunk.envelope.first_tick < 300 || chunk.envelope.window >= 400) {
      Must(AddToLedger(ledger, chunk));
    }
  }
  MarkComplete(ledger, 650);
  const MatchInfo info = FromWire({}, ledger.summary());
  EXPECT_THAT(info.gaps, ElementsAre(TickRange{300, 399}, TickRange{600, 650}));
  EXPECT_EQ(info.ticks, (TickRange{0, 599}));
  EXPECT_EQ(info.windows, 3);
}

TEST_F(Chunks, OneOutOfOrderIsRefusedAndChangesNothing) {
  v1::Ledger ledger = NewLedger();
  ASSERT_OK(AddToLedger(ledger, tape.chunks[0]));
  const std::string before = ledger.SerializeAsString();
  EXPECT_THAT(Failure(AddToLedger(ledger, tape.chunks[2])), HasSubstr("lacks the chunk before it"));
  Chunk rewound = tape.chunks[0];
  rewound.envelope.number = 1;
  EXPECT_THAT(Failure(AddToLedger(ledger, rewound)),
              HasSubstr("starts at tick 0, but the track has reached 1"));
  EXPECT_EQ(ledger.SerializeAsString(), before);
}

}  // namespace
}  // namespace reel::test
