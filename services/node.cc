#include "services/node.h"

#include <set>
#include <utility>

#include "core/match/status.h"

namespace reel {
namespace {

constexpr Duration kSweep(200);

}  // namespace

absl::StatusOr<std::unique_ptr<Node>> Node::Open(const std::filesystem::path& directory,
                                                 NodeOptions options) {
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(directory, options.database));
  REEL_ASSIGN_OR_RETURN(const std::vector<std::string> live, store->LiveMatches());
  return std::unique_ptr<Node>(new Node(std::move(store), std::move(options), live));
}

Node::Node(std::unique_ptr<Store> store, NodeOptions options, const std::vector<std::string>& live)
    : store_(std::move(store)), options_(std::move(options)) {
  // Their writers could not be heard while the service was down, so they get their full time again.
  for (const std::string& match : live) last_heard_[match] = now_ms();
  thread_ = std::thread(&Node::Run, this);
}

Node::~Node() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  submitted_.notify_one();
  thread_.join();
}

void Node::Submit(const Grant& grant, std::vector<v1::Record> records, Settled settled) {
  Submission submission{.records = records.size(), .settled = std::move(settled)};
  for (size_t i = 0; i < records.size(); ++i) {
    v1::Record& record = records[i];
    if (record.has_abandon()) record.clear_change();  // Not a writer's to send, so it is refused.
    if (absl::Status allowed = Authorise(grant, {Act::kRecord, record.match()}).status();
        !allowed.ok()) {
      submission.denied[i] = std::move(allowed);
      record.Clear();
    }
  }
  const std::lock_guard lock(mutex_);
  const int64_t now = now_ms();
  for (v1::Record& record : records) records_.emplace_back(std::move(record)).set_received_ms(now);
  submissions_.push_back(std::move(submission));
  submitted_.notify_one();
}

absl::Status Node::health() const {
  const std::lock_guard lock(mutex_);
  return health_;
}

void Node::Run() {
  for (bool stopping = false; !stopping;) {
    std::unique_lock lock(mutex_);
    submitted_.wait_for(lock, Duration(Pulse::kSlotMs),
                        [&] { return stopping_ || !submissions_.empty(); });
    const std::vector<v1::Record> records = std::exchange(records_, {});
    const std::vector<Submission> submissions = std::exchange(submissions_, {});
    stopping = stopping_;
    lock.unlock();
    if (!submissions.empty()) Commit(records, submissions);
    AbandonSilent();
    pulse_.Beat(now_ms());
  }
}

void Node::AbandonSilent() {
  const int64_t now = now_ms();
  if (std::abs(now - last_sweep_ms_) < kSweep.count()) return;
  last_sweep_ms_ = now;
  std::vector<v1::Record> records;
  for (const auto& [match, heard] : last_heard_) {
    if (now - heard < options_.abandon_after.count()) continue;
    v1::Record& record = records.emplace_back();
    record.set_match(match);
    record.set_received_ms(now);
    record.mutable_abandon();
  }
  if (!records.empty()) Commit(records, {});
}

void Node::Commit(const std::vector<v1::Record>& records,
                  const std::vector<Submission>& submissions) {
  absl::StatusOr<std::vector<absl::Status>> verdicts = store_->Apply(records);
  {
    const std::lock_guard lock(mutex_);
    health_ = verdicts.status();
  }
  if (!verdicts.ok()) {
    for (const Submission& submission : submissions) submission.settled(verdicts.status());
    return;
  }

  std::set<std::string> changed;
  for (size_t i = 0; i < records.size(); ++i) {
    const v1::Record& record = records[i];
    if (!(*verdicts)[i].ok()) continue;
    if (!record.has_heartbeat()) changed.insert(record.match());
    if (record.has_end() || record.has_abandon()) {
      last_heard_.erase(record.match());
    } else {
      last_heard_[record.match()] = record.received_ms();
    }
  }
  for (const std::string& match : changed) watchers_.Wake(match);
  std::span<absl::Status> rest = *verdicts;
  for (const Submission& submission : submissions) {
    for (const auto& [place, denial] : submission.denied) rest[place] = denial;
    submission.settled(std::span<const absl::Status>(rest.first(submission.records)));
    rest = rest.subspan(submission.records);
  }
}

}  // namespace reel
