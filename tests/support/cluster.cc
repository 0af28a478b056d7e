#include "tests/support/cluster.h"

#include "reel/client.h"
#include "reel/embedded.h"
#include "services/config/cluster_config.h"
#include "storage/db/directory.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

ClusterConfig ThreeShards() { return {.holders = {{"a", "c"}, {"a", "b"}, {"b", "c"}}}; }

std::string NodeOf(const std::string& process) { return process.substr(process.size() - 1); }

}  // namespace

std::string LocalCluster::MatchOn(uint32_t shard, const std::string& stem) {
  std::string id = stem;
  while (ThreeShards().ShardOf(id) != shard) id += "x";
  return id;
}

void LocalCluster::Start(const std::string& more_toml, std::vector<std::string> arguments) {
  std::filesystem::create_directories(files.directory);
  dir.Write("cluster/more.toml", more_toml);
  arguments.insert(arguments.begin(), {"/usr/bin/env", "REEL_BIN_DIR=" REEL_BIN_DIR,
                                       REEL_SOURCE_DIR "/tools/cluster.sh", files.directory});
  script.emplace(std::move(arguments));
  const std::string ready = script->FirstLine();
  if (ready != "reeld ready grpc=" + files.Grpc("a") + " http=" + files.Http("a") +
                   " pid=" + std::to_string(files.Pid("reeld-a"))) {
    throw std::runtime_error("the cluster did not start: " + script->Signal(SIGTERM).err);
  }
}

void LocalCluster::Stop() {
  for (auto& [name, process] : revived) process.Signal(SIGTERM);
  if (script) script->Signal(SIGTERM);
}

void LocalCluster::TearDown() {
  for (auto& [id, match] : matches_) {
    if (match.cancel) match.cancel();
  }
  matches_.clear();
  Stop();
  if (!script || !HasFailure()) return;
  for (const std::string node : ClusterFiles::kNodes) {
    std::cerr << node << ":\n" << ReadFile(files.directory + "/reeld-" + node + ".log");
  }
  for (auto& [name, process] : revived) {
    const Outcome outcome = process.Wait();
    std::cerr << name << ", revived, ended with " << outcome.code << ":\n" << outcome.err;
  }
}

void LocalCluster::Signal(const std::string& process, int signal) const {
  const pid_t pid = files.Pid(process);
  if (pid <= 0 || kill(pid, signal) != 0) throw std::runtime_error(process + " is not running");
}

void LocalCluster::Kill(const std::string& process, int signal) {
  if (auto child = revived.extract(process)) {
    child.mapped().Signal(signal);
    return;
  }
  Signal(process, signal);
  ASSERT_TRUE(Eventually([&] { return kill(files.Pid(process), 0) != 0; })) << process;
  if (process.starts_with("nats")) return;  // It has a loopback address of its own.
  reserved_ports_.emplace_back(files.Grpc(NodeOf(process)));
  reserved_ports_.emplace_back(files.Http(NodeOf(process)));
}

void LocalCluster::Revive(const std::string& process) {
  const std::string home = files.directory + "/" + process;
  const std::string node = NodeOf(process);
  using Words = std::vector<std::string>;
  if (process.starts_with("nats")) {
    revived.try_emplace(process, Words{"/usr/sbin/nats-server", "--config", home + ".conf",
                                       "--jetstream", "--store_dir", home});
  } else {
    revived.try_emplace(
        process, Words{"reeld", "--data", home, "--config", files.directory + "/reeld.toml",
                       "--node", node, "--listen", files.Grpc(node), "--http", files.Http(node)});
    if (revived.at(process).FirstLine().empty()) {
      throw std::runtime_error(process + " did not start: " + revived.at(process).Errors());
    }
  }
}

std::unique_ptr<Service> LocalCluster::Via(std::string_view nodes, const std::string& token) const {
  std::string addresses;
  for (const char node : nodes)
    addresses += "," + ClientAddress(files.Grpc({node}), files.Http({node}));
  return Connect(addresses.substr(1), {.token = token, .outage_timeout = kForever});
}

double LocalCluster::Metric(const std::string& node, const std::string& name) const {
  return test::Metric(files.Http(node), name);
}

bool LocalCluster::Healthy(const std::string& node) const {
  return Get(files.Http(node), "/healthz").status == 200;
}

void LocalCluster::StartMatches() {
  const std::string ring = "abcabc";
  for (size_t i = 0; i < 9; ++i) {
    const std::string id = MatchOn(i % 3, "match-" + std::to_string(i));
    matches_[id].recorder =
        std::make_unique<Recorder>(duel.Header(id), Via(ring.substr(i / 3, 3))->NewSink());
  }
  Play(50);
  Must(Flush());
  for (size_t i = 0; auto& [id, match] : matches_) {
    auto stream = Via(ring.substr(i / 3 + 1, 3))->Read({.match = id, .follow = true});
    ++i;
    match.cancel = [&match, open = stream.get()] {
      if (match.seen.valid() && match.seen.wait_for(Duration(0)) != std::future_status::ready) {
        open->Cancel();
      }
    };
    match.seen = std::async(
        std::launch::async, [](auto moved) { return Frames(std::move(moved)); }, std::move(stream));
  }
}

void LocalCluster::Play(Tick ticks) {
  for (auto& [id, match] : matches_) duel.Play(*match.recorder, {tick_, tick_ + ticks - 1});
  tick_ += ticks;
}

absl::Status LocalCluster::Flush(Duration timeout) {
  for (auto& [id, match] : matches_) {
    if (absl::Status status = match.recorder->Flush(timeout); !status.ok()) return status;
  }
  return absl::OkStatus();
}

void LocalCluster::EndMatches() {
  for (const std::string node : ClusterFiles::kNodes) {
    ASSERT_TRUE(Eventually([&] { return Healthy(node); })) << node;
  }
  Play(50);
  for (auto& [id, match] : matches_) match.recorder->End();
  ASSERT_OK(Flush());
  for (auto& [id, match] : matches_) {
    ASSERT_EQ(match.seen.wait_for(kForever), std::future_status::ready) << id;
    EXPECT_TRUE(duel.Are(match.seen.get(), {{0, tick_ - 1}})) << id;
  }
  for (const std::string node : ClusterFiles::kNodes) {
    EXPECT_TRUE(Eventually([&] { return Metric(node, "reel_live_matches") == 0; })) << node;
  }
  Stop();

  const ClusterConfig cluster = ThreeShards();
  for (uint32_t shard = 0; shard < cluster.shards(); ++shard) {
    std::vector<std::vector<Chunk>> copies;
    for (const std::string& node : cluster.holders[shard]) {
      const auto store = Must(OpenStore(ShardDirectory(files.directory + "/reeld-" + node, shard)));
      std::vector<Chunk>& copy = copies.emplace_back();
      for (const auto& [id, match] : matches_) {
        if (cluster.ShardOf(id) != shard) continue;
        EXPECT_TRUE(duel.Are(Frames(store->Read({id})), {{0, tick_ - 1}})) << id << " on " << node;
        const auto stream = store->Read({id});
        Must(stream->Open());
        std::ranges::move(ChunksOf(*stream), std::back_inserter(copy));
      }
    }
    EXPECT_TRUE(copies.front() == copies.back()) << "shard " << shard;
  }
}

}  // namespace reel::test
