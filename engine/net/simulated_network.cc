#include <map>
#include <random>
#include <utility>

#include "engine/socket.h"

namespace reel::engine {

struct SimulatedNetwork::Medium {
  // Returns a number in [0, 1). The standard's distributions would differ between libraries.
  double Uniform() { return static_cast<double>(random() >> 11) * 0x1p-53; }

  NetworkConditions conditions;
  std::mt19937_64 random;
  Time now{};
  std::map<std::string, std::multimap<Time, Datagram>> inboxes;  // By address, and then arrival.
};

class SimulatedNetwork::Port final : public Socket {
 public:
  Port(std::shared_ptr<Medium> medium, std::string address)
      : medium_(std::move(medium)),
        address_(std::move(address)),
        inbox_(medium_->inboxes[address_]) {}
  ~Port() override { medium_->inboxes.erase(address_); }

  std::string address() const override { return address_; }

  void Send(const std::string& to, std::string_view bytes) override {
    const auto [round_trip, jitter, loss] = medium_->conditions;
    const auto inbox = medium_->inboxes.find(to);
    if (inbox == medium_->inboxes.end() || bytes.size() > kMaxDatagramBytes) return;
    const bool lost = medium_->Uniform() < loss;
    if (lost) return;
    const Time delay =
        round_trip / 2 + std::chrono::floor<Time>(jitter * (medium_->Uniform() - 0.5));
    inbox->second.emplace(medium_->now + delay, Datagram{address_, std::string(bytes)});
  }

  std::optional<Datagram> Receive() override {
    if (inbox_.empty() || inbox_.begin()->first > medium_->now) return std::nullopt;
    return std::move(inbox_.extract(inbox_.begin()).mapped());
  }

  void Wait(Time /*timeout*/) override {}

 private:
  std::shared_ptr<Medium> medium_;
  std::string address_;
  std::multimap<Time, Datagram>& inbox_;
};

SimulatedNetwork::SimulatedNetwork(NetworkConditions conditions, uint64_t seed)
    : medium_(std::make_shared<Medium>(Medium{conditions, std::mt19937_64(seed)})) {}

std::unique_ptr<Socket> SimulatedNetwork::Open(std::string address) {
  return std::make_unique<Port>(medium_, std::move(address));
}

void SimulatedNetwork::Change(NetworkConditions conditions) { medium_->conditions = conditions; }
void SimulatedNetwork::AdvanceTo(Time now) { medium_->now = now; }

}  // namespace reel::engine
