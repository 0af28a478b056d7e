// Every block of code in the README and the manual is run, or is part of something that is.
#include <regex>

#include "reel/kill_cam.h"
#include "services/config/config.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

namespace fs = std::filesystem;

struct CodeBlock {
  std::string language;
  std::string code;
  std::string run_by;  // From a comment before it: the file that runs what this test cannot.
};

std::vector<fs::path> ManualPages() {
  std::vector<fs::path> pages = {REEL_SOURCE_DIR "/CHANGELOG.md", REEL_SOURCE_DIR "/README.md"};
  for (const auto& file : fs::directory_iterator(REEL_SOURCE_DIR "/docs")) {
    if (file.path().extension() == ".md") pages.push_back(file);
  }
  std::ranges::sort(pages);
  return pages;
}

std::vector<std::string> LinesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<CodeBlock> BlocksOf(const fs::path& page) {
  const std::regex comment("<!-- Run by (.*) -->");
  std::vector<CodeBlock> blocks;
  std::string run_by;
  bool open = false;
  for (const std::string& line : LinesOf(ReadFile(page))) {
    if (line.starts_with("```")) {
      open = !open;
      if (open) blocks.push_back({line.substr(3), "", std::exchange(run_by, "")});
    } else if (open) {
      blocks.back().code += line + "\n";
    } else if (std::smatch match; std::regex_match(line, match, comment)) {
      run_by = match[1];
    }
  }
  return blocks;
}

std::string Unspaced(std::string text) {
  std::erase_if(text,
                [](char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; });
  return text;
}

class Manual : public ReelCommand {
 protected:
  Outcome Shell(const std::string& commands) {
    return Execute({"/usr/bin/env", "--chdir=" + dir / "", "REEL_SERVER=" + daemon->grpc,
                    "REEL_HTTP=" + daemon->http, "TOKEN=none", "bash", "-c",
                    "PATH=" REEL_BIN_DIR ":$PATH; source " REEL_SOURCE_DIR
                    "/tests/docs/prelude.sh\n" +
                        commands});
  }

  void Check(const CodeBlock& block, const std::string& compiled) {
    Outcome outcome;
    if (!block.run_by.empty()) {
      EXPECT_TRUE(fs::exists(REEL_SOURCE_DIR "/" + block.run_by));
    } else if (block.language == "sh") {
      outcome = Shell(block.code);
    } else if (block.language == "python") {
      outcome = Shell("/usr/bin/python3 " + dir.Write("block.py", block.code));
    } else if (block.language == "json") {
      outcome = Execute({"reel", "verify", dir.Write("block.jsonl", block.code)});
    } else if (block.language == "toml") {
      EXPECT_OK(LoadConfig(dir.Write("reeld.toml", block.code)));
    } else if (!block.language.empty()) {
      EXPECT_NE(compiled.find(Unspaced(block.code)), std::string::npos) << "it is not compiled";
    }
    EXPECT_EQ(outcome.code, 0) << outcome.err;
  }
};

TEST_F(Manual, ItsCommandsRunAndItsCodeIsCompiled) {
  std::string compiled;
  for (const char* folder : {"/examples", "/tests/docs", "/tests/godot", "/tests/packages"}) {
    for (const auto& file : fs::recursive_directory_iterator(std::string(REEL_SOURCE_DIR) + folder))
      compiled += file.is_regular_file() ? Unspaced(ReadFile(file.path())) : "";
  }
  const Outcome fixtures = Shell(
      "example-kill-cam $REEL_SERVER; arena match --match final-3 --seconds 12 --no-killcams\n"
      "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key.pem -out chain.pem");
  ASSERT_EQ(fixtures.code, 0) << fixtures.err;
  size_t count = 0;
  for (const fs::path& page : ManualPages()) {
    for (const CodeBlock& block : BlocksOf(page)) {
      SCOPED_TRACE(page.string() + ":\n" + block.code);
      Check(block, compiled);
      ++count;
    }
  }
  EXPECT_GT(count, 30);
}

TEST_F(Manual, TheVerbsAndOptionsInItsTablesExist) {
  const std::regex heading("## (reel|arena)\\b.*|## .*");
  const std::regex usage("`([a-z]+( [^`]*)?)`");
  std::string program;
  std::string checks;
  for (const std::string& line : LinesOf(ReadFile(REEL_SOURCE_DIR "/docs/commands.md"))) {
    if (std::smatch match; std::regex_match(line, match, heading)) program = match[1];
    if (line.starts_with("| key ")) program.clear();
    if (program.empty() || !line.starts_with("| `")) continue;
    const std::string cell = line.substr(0, line.find(" | "));
    for (std::sregex_iterator verb(cell.begin(), cell.end(), usage); verb != std::sregex_iterator();
         ++verb)
      checks += "is_known " + program + " " +
                std::regex_replace(verb->str(1), std::regex("[^a-z -]"), "") + "\n";
  }
  EXPECT_GT(LinesOf(checks).size(), 25);
  const Outcome outcome = Shell(checks);
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_NE(Shell("is_known reel list --no-such-option").code, 0);
  EXPECT_NE(Shell("is_known reel lost").code, 0);
}

TEST(ManualLinks, LeadSomewhere) {
  const std::regex link(R"(\]\(([^)#:]*)(#([^)]*))?\))");
  const auto anchors = [](const fs::path& page) {
    std::vector<std::string> all;
    for (std::string line : LinesOf(ReadFile(page))) {
      if (!line.starts_with('#')) continue;
      line = line.substr(line.find(' ') + 1);
      for (char& letter : line)
        letter = letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
      all.push_back(std::regex_replace(line, std::regex("[^a-z0-9_-]"), ""));
    }
    return all;
  };
  for (const fs::path& page : ManualPages()) {
    const std::string text = ReadFile(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link);
         found != std::sregex_iterator(); ++found) {
      const fs::path target = found->str(1).empty() ? page : page.parent_path() / found->str(1);
      ASSERT_TRUE(fs::exists(target)) << page << ": " << found->str();
      if (found->length(3) == 0) continue;
      EXPECT_THAT(anchors(target), testing::Contains(found->str(3))) << page;
    }
  }
}

// These are the blocks that are in no example.

TEST(ManualCode, SharesAFilteredClip) {
  TestService server;
  Service& service = server.client();
  Recorder recorder(duel.Header("final-3"), service.NewSink(), {.history_seconds = 30});
  const Tick tick = 500;
  const EntityId shooter = 9;
  const EntityId victim = Duel::kBo;
  duel.Play(recorder, {0, tick});
  // clang-format off
  const absl::Status shared = recorder.Share(
      {.name = "down-7", .ticks = {tick - 480, tick}, .viewers = {"player:bo"}},
      [=](const reel::Frame&, reel::EntityId id) { return id == shooter || id == victim; });
  // clang-format on
  ASSERT_OK(shared);
  recorder.End();
  ASSERT_OK(recorder.Flush());

  KillCam cam(service);
  cam.Start(service.ReadClip({.match = "final-3", .name = "down-7"}));
  ASSERT_TRUE(cam.Wait(kForever));
  const Player* replay = cam.Update(0);
  ASSERT_NE(replay, nullptr) << cam.status();
  EXPECT_EQ(replay->timeline().At(replay->tick()).frame().entities().size(), 1);
}

TEST(ManualCode, SaysWhatAKillerCouldSee) {
  MatchHeader header = duel.Header();
  const auto room = header.schema.Add<int64_t>("body", "room");
  // clang-format off
  reel::RecorderOptions options;
  options.could_see = [=](const reel::Frame& frame, reel::EntityId viewer, reel::EntityId entity) {
    return frame.Find(entity)->Get(room) == frame.Find(viewer)->Get(room);
  };
  // clang-format on
  TestService server;
  Recorder recorder(header, server.client().NewSink(), options);
  for (const EntityId id : {10, 11}) recorder.Set(id, room, static_cast<int64_t>(id - 10));
  duel.Play(recorder, {0, 99}, {Duel::Kill(50)});
  ASSERT_OK(recorder.Flush());
  const Frame last =
      Frames(server.client().KillCam({.match = "duel", .victim = "bo", .prefer_cut = true})).back();
  EXPECT_NE(last.Find(10), nullptr);
  EXPECT_EQ(last.Find(11), nullptr);
}

TEST(ManualCode, TakesATrueView) {
  Schema schema;
  const auto lag = schema.Add<int64_t>("net", "lag", {.role = Role::kViewLag});
  const EntityId killers_entity = 1;
  Timeline timeline(10);
  Frame frame(schema);
  Delta delta;
  delta.Set(killers_entity, lag, 3);
  for (Tick tick = 0; tick < 10; ++tick) {
    ASSERT_OK(frame.Apply(tick, delta));
    timeline.Push(frame);
  }
  const double tick = 8;
  const reel::Sample killer = timeline.At(tick);
  const reel::Sample others = timeline.At(tick - killer.ViewLag(killers_entity));
  EXPECT_EQ(others.frame().tick(), 5);
}

TEST(Settings, ReadTheSameHoweverTheyWereTyped) {
  const TempDir dir;
  const Config config = Must(LoadConfig(dir.Write(
      "any-name",
      "\xEF\xBB\xBF\r\n[cluster.nodes]\r\na = [1.0, 0]\r\n\r\n[service]\r\nmemory_mb = 512.0\r\n"
      "[cluster]\r\nnats = ['nats://127.0.0.1:1']\r\n[retention]\r\ndays = 3")));
  EXPECT_EQ(std::tuple(config.memory_mb, config.cluster.shards(), config.retention.days),
            std::tuple(512, 2, 3));
  EXPECT_THAT(Failure(LoadConfig(dir.Write("half", "[service]\nmemory_mb = 512.5"))),
              HasSubstr("line 2: \"memory_mb\" must be a whole number"));
  EXPECT_THAT(Failure(LoadConfig(dir.Write("wide", "\xFF\xFE["))), HasSubstr("UTF-16"));
  EXPECT_OK(LoadConfig(REEL_SOURCE_DIR "/packaging/reeld.toml"));
}

}  // namespace
}  // namespace reel::test
